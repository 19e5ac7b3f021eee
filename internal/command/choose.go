package command

import (
	"cmp"
	"context"
	"path"
	"slices"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/targets"
)

// choice is the target of a call, and how it came to be that one.
type choice struct {
	targets.Target
	// mark is the session's memory that led to it, if one did.
	mark refs.Mark
	why  string
}

// connectLimit is the timeout, except that "do not wait" still leaves time to connect.
func (c *Call) connectLimit() time.Duration { return max(c.Timeout(), time.Second) }

// named is the target that the user named, or "".
func (c *Call) named(app *targets.App) string { return cmp.Or(c.String("target"), app.Endpoint.Only) }

func (c *Call) choose(ctx context.Context, app *targets.App, session refs.Session) (choice, error) {
	if query := c.named(app); query != "" {
		target, err := app.Find(query)
		return choice{Target: target}, err
	}
	if all := app.Candidates(); c.anyTarget && len(all) > 0 {
		return choice{Target: all[0]}, nil
	}
	var last choice
	switch {
	case c.hasRef() || c.Command.Follows == FollowRefs:
		last = choice{mark: session.Printed, why: "whose refs were printed last"}
	case c.Command.Follows == FollowInput:
		last = choice{mark: session.Used, why: "that was last used"}
	}
	if last.mark.ID != "" {
		var open bool
		if last.Target, open = app.ByID(last.mark.ID); open {
			return last, nil
		} else if last.mark.Run == runOf(ctx, app) {
			return last, last.lost("closed", fault.TargetGone)
		}
		// The app has been restarted, so that memory is of no use to anyone.
	}
	if pinned, err := pinnedTarget(ctx, app, session); err != nil || pinned.ID != "" {
		return pinned, err
	}
	return c.chooseDefault(ctx, app, session)
}

func pinnedTarget(ctx context.Context, app *targets.App, session refs.Session) (choice, error) {
	pinned := choice{mark: session.Pinned, why: "pinned with use"}
	var open bool
	if pinned.Target, open = app.ByID(pinned.mark.ID); open || pinned.mark.ID == "" {
		return pinned, nil
	}
	// A name such as "shell" outlives a restart.
	if namesake, err := app.Find(pinned.mark.Name); err == nil && namesake.Named && pinned.mark.Run != runOf(ctx, app) {
		return choice{Target: namesake}, nil
	}
	return pinned, pinned.lost("closed", fault.TargetGone).WithHint("pin another with agent-attach use T, or none with agent-attach use --clear")
}

func (c *Call) chooseDefault(ctx context.Context, app *targets.App, session refs.Session) (choice, error) {
	survey := app.QuickSurvey(ctx)
	target, err := c.defaultOf(app, survey, session)
	if survey.Doubt != "" {
		c.Note(survey.Doubt)
	}
	if silent := app.Silent(survey); len(silent) > 0 && (err != nil || c.Acts()) {
		return choice{}, fault.New(fault.AmbiguousTarget, "%s does not answer, so it is unclear which target is in front", silent[0]).
			WithHint("choose one with --target; agent-attach list shows them")
	} else if len(silent) > 0 {
		c.Note(silent[0].Name + " does not answer, and was passed over")
	}
	return choice{Target: target}, err
}

// defaultOf keeps to the target that was last used while the whole app is out of sight.
func (c *Call) defaultOf(app *targets.App, survey targets.Survey, session refs.Session) (targets.Target, error) {
	if last, open := app.ByID(session.Used.ID); open && session.Used.Visible && len(app.Candidates()) > 1 && survey.Active == "" && survey.AllHidden() {
		c.Note("all targets are hidden, so the default is " + last.Name + ", which was last used")
		return last, nil
	}
	return app.Default(survey)
}

func (ch choice) lost(how string, kind fault.Kind) *fault.Error {
	return fault.New(kind, "%s, the target %s, has been %s since", ch.mark.Name, ch.why, how).
		WithHint("take a new snapshot, or name a target with --target; agent-attach list shows them")
}

func (c *Call) hasRef() bool {
	return slices.ContainsFunc(c.params, func(p Param) bool {
		return (p.Type == Locator || p.MayBeRef) && c.Given(p.Name) && c.Locator(p.Name).By == refs.ByRef
	})
}

// runOf tells one run of the app from the next. It is "" if the app does not say.
func runOf(ctx context.Context, app *targets.App) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	version, _ := app.Endpoint.Version(ctx)
	return path.Base(version.Socket)
}

// markOf makes a mark for a target. It asks the app which run this is only if no mark of the session knows.
func markOf(ctx context.Context, app *targets.App, session refs.Session, target targets.Target, visible bool) refs.Mark {
	mark := refs.Mark{ID: target.ID, Name: target.Name, Visible: visible}
	for _, known := range []refs.Mark{session.Used, session.Printed, session.Pinned} {
		if _, open := app.ByID(known.ID); open {
			mark.Run = known.Run
			return mark
		}
	}
	mark.Run = runOf(ctx, app)
	return mark
}
