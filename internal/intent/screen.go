package intent

import (
	"context"
	"maps"
	"slices"
	"sync"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
	"agent-attach/targets"
)

// screen is one reading of one target.
type screen struct {
	*page.Screen
	app    *targets.App
	target targets.Target
	store  *refs.TargetStore
	// english is worked out when it is first needed.
	english func() bool
}

// place says which target to look at.
type place struct {
	id      string // or "", for the one that the user named or that follows
	follows command.Follow
}

// addressOf are the call's options that say which app, session and target.
func addressOf(c *command.Call, id string) command.Values {
	values := maps.Clone(c.Step.Values)
	maps.DeleteFunc(values, func(name string, _ []string) bool {
		isGlobal := slices.ContainsFunc(command.GlobalOptions(), func(p command.Param) bool { return p.Name == name })
		return !isGlobal || among(name, "json trace timeout")
	})
	if id != "" {
		values["target"] = []string{id}
	}
	return values
}

// visit reads a target on behalf of a call. Unlike the snapshot command it
// leaves the baseline alone, and it is no action even if the call is one.
func visit(ctx context.Context, c *command.Call, where place, read func(context.Context, *command.Visit) error) error {
	reading := *c
	reading.Command = &command.Command{Name: c.Command.Name, Follows: where.follows}
	reading.Step, reading.Outcome = command.Step{Values: addressOf(c, where.id)}, &command.Outcome{}
	if c.Given("timeout") {
		reading.Step.Values["timeout"] = c.Strings("timeout")
	}
	_, err := reading.Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) { return nil, read(ctx, v) })
	c.Outcome.Dialogs = append(c.Outcome.Dialogs, reading.Outcome.Dialogs...)
	return err
}

// look reads a screen. It does not yet make that the target of the user's refs; show does.
func look(ctx context.Context, c *command.Call, where place, scope *refs.Locator) (*screen, error) {
	if scope != nil && scope.By == refs.ByRef {
		where.follows = command.FollowRefs
	}
	return screenOf(ctx, c, where, func(ctx context.Context, p *page.Page) (*page.Screen, error) {
		return p.Look(ctx, page.LookOptions{Scope: scope})
	})
}

// after is the screen that an action has left, which the action may have read already.
func (s *screen) after(ctx context.Context, c *command.Call, outcome *command.Outcome) (*screen, error) {
	if outcome.Screen == nil {
		return look(ctx, c, s.place(), nil)
	}
	return screenOf(ctx, c, s.place(), func(context.Context, *page.Page) (*page.Screen, error) { return outcome.Screen, nil })
}

func screenOf(ctx context.Context, c *command.Call, where place, read func(context.Context, *page.Page) (*page.Screen, error)) (*screen, error) {
	var s *screen
	err := visit(ctx, c, where, func(ctx context.Context, v *command.Visit) error {
		seen, err := read(ctx, v.Page)
		if err == nil {
			english := sync.OnceValue(func() bool { return isEnglish(seen.Root) })
			s, v.Page.ShowedRefs = &screen{seen, v.Page.App, v.Page.Target, v.Page.Store, english}, false
			s.target.Title = c.Secrets.Scrub(s.target.Title) // the reading has just found the page's secrets
		}
		return err
	})
	return s, err
}

// show notes that refs of this screen are being printed, so that they can be used next.
func (s *screen) show(ctx context.Context, c *command.Call) {
	// If the target has gone, so have its refs.
	_ = visit(ctx, c, s.place(), func(_ context.Context, v *command.Visit) error {
		v.Page.ShowedRefs = true
		return nil
	})
	c.Outcome.Target = s.name()
}

func (s *screen) place() place { return place{id: s.target.ID} }

// name is the target's name if the app has several, and otherwise "".
func (s *screen) name() string {
	if s.app.Several() {
		return s.target.Name
	}
	return ""
}

// others reads the visible targets beside this one, unless the user has named a target.
func (s *screen) others(ctx context.Context, c *command.Call) []*screen {
	const most = 4
	if !s.app.Several() || c.String("target") != "" || s.app.Endpoint.Only != "" {
		return nil
	}
	var found []*screen
	survey := s.app.Survey(ctx)
	for _, target := range s.app.Candidates() {
		if target.ID != s.target.ID && !target.IsNode() && survey.Views[target.ID].State == targets.Visible && len(found) < most {
			if other, err := look(ctx, c, place{id: target.ID}, nil); err == nil {
				found = append(found, other)
			}
		}
	}
	return found
}

// reachable lists the nodes that no modal blocks and that keep accepts.
func (s *screen) reachable(keep func(*refs.Node) bool) []*refs.Node {
	return s.Root.Filter(func(n *refs.Node) bool { return !n.Blocked && keep(n) })
}

func (s *screen) byRef(ref int) *refs.Node {
	return first(s.Root.Filter(func(n *refs.Node) bool { return n.Ref == ref && ref != 0 }))
}

func (s *screen) focused() *refs.Node {
	return first(s.reachable(func(n *refs.Node) bool { return n.Is("focused") }))
}

func (s *screen) dialogs() []*refs.Node { return s.reachable(isDialog) }

func (s *screen) lines() []string { return render.Baseline(s.Root, nil) }

// fresh lists the reachable nodes that an earlier screen did not have.
func (s *screen) fresh(before *screen) []*refs.Node {
	had := map[string]int{}
	for n := range before.Root.All() {
		had[render.Describe(n.Identity)]++
	}
	return s.reachable(func(n *refs.Node) bool {
		line := render.Describe(n.Identity)
		had[line]--
		return had[line] < 0
	})
}

// isGone reports whether a look failed because the window has closed.
func isGone(err error) bool {
	return fault.Is(err, fault.NoTarget, fault.TargetGone, fault.Unreachable)
}
