package command

import (
	"context"
	"strings"
	"text/tabwriter"
	"time"

	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
	"agent-attach/targets"
)

func appCommands() Table {
	return Table{{
		Name: "list", Group: GroupApp, Summary: "list the app's windows, views and webviews",
		Help: "A * marks the default target.", Examples: []string{"list"},
		Run: list,
	}, {
		Name: "use", Group: GroupApp, Summary: "make a target the default",
		Examples: []string{"use shell", "use --clear"},
		Args:     []Param{{Name: "name", Value: "T", Optional: true, Help: "a name, an id, or a piece of a title or URL"}},
		Options:  []Param{{Name: "clear", Type: Switch, Help: "go back to the app's own active target"}},
		Run:      use,
	}}
}

// Listed is a target in the output of list.
type Listed struct {
	targets.Target
	State   targets.State `json:"state"`
	Visible bool          `json:"visible"`
	Default bool          `json:"default"`
}

// Listing is the result of list.
type Listing struct {
	Targets []Listed `json:"targets"`
}

// Kind implements Result.
func (Listing) Kind() string { return "targets" }

func (l Listing) String() string {
	if len(l.Targets) == 0 {
		return "(the app has no window)"
	}
	const longestTitle, longestURL = 80, 160
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, t := range l.Targets {
		mark := "  "
		if t.Default {
			mark = "* "
		}
		url := render.Quote(render.Shorten(t.URL, longestURL))
		name := render.Quote(t.Name) // it comes from the URL
		cells := []string{mark + name[1:len(name)-1], t.Type, string(t.State), render.Quote(render.Shorten(t.Title, longestTitle)), url[1 : len(url)-1]}
		_, _ = table.Write([]byte(strings.Join(cells, "\t") + "\n"))
	}
	_ = table.Flush() // a strings.Builder never fails
	return strings.TrimSuffix(out.String(), "\n")
}

func (c *Call) appAndSession(ctx context.Context) (app *targets.App, store *refs.Store, session refs.Session, err error) {
	if app, err = c.App(ctx); err != nil {
		return nil, nil, session, err
	}
	if store, err = c.Store(app); err == nil {
		session, err = store.Session()
	}
	return app, store, session, err
}

func list(ctx context.Context, c *Call) (Result, error) {
	app, store, session, err := c.appAndSession(ctx)
	if err != nil {
		return nil, err
	}
	store.Prune(idsOf(app.Targets), app.ListedAt)
	survey := app.Survey(ctx)
	if survey.Doubt != "" {
		c.Note(survey.Doubt)
	}
	chosen, err := pinnedTarget(ctx, app, session)
	if err == nil && chosen.ID == "" {
		chosen.Target, err = c.defaultOf(app, survey, session)
	}
	if err != nil && len(app.Targets) > 0 {
		c.Note("there is no default: " + err.Error())
	}
	listing := Listing{Targets: []Listed{}}
	c.learnSecrets(ctx, app, store)
	redactor := render.NewRedactor(c.Secrets.Scrub)
	for _, t := range app.Targets {
		state := survey.Views[t.ID].State
		t.Title, t.URL = c.Secrets.Scrub(t.Title), redactor.Text(t.URL)
		listing.Targets = append(listing.Targets, Listed{t, state, state == targets.Visible, t.ID == chosen.ID})
	}
	return listing, nil
}

// learnSecrets is for printing the titles and URLs of targets, in which an app may repeat a secret.
func (c *Call) learnSecrets(ctx context.Context, app *targets.App, store *refs.Store) {
	for _, t := range app.Targets {
		if saved, _ := store.Target(t.ID).Page(); len(saved.Masked) == 0 {
			continue
		}
		if p, err := c.open(ctx, app, t, store); err == nil {
			report, _ := p.Do(ctx, page.Terms{Timeout: time.Second, Listen: c.Listen}, p.LearnSecrets) // a blocked page must still be listed
			c.Outcome.Dialogs = append(c.Outcome.Dialogs, report.Dialogs...)
		}
	}
}

func use(ctx context.Context, c *Call) (Result, error) {
	if c.Given("name") == c.Bool("clear") || c.Given("name") && c.String("name") == "" {
		return nil, c.Command.misuse("use takes a target, or --clear")
	}
	app, store, session, err := c.appAndSession(ctx)
	if err != nil {
		return nil, err
	}
	var mark refs.Mark
	action := did(nil, "No target is pinned")
	if c.Given("name") {
		target, err := app.Find(c.String("name"))
		if err != nil {
			return nil, err
		}
		mark = markOf(ctx, app, session, target, app.View(ctx, target).State == targets.Visible)
		c.learnSecrets(ctx, app, store)
		action = did(nil, "Using %s", render.NewRedactor(c.Secrets.Scrub).Text(target.String()))
	}
	// Keys should not go on following the target from before.
	return action, store.UpdateSession(ctx, func(s *refs.Session) { s.Pinned, s.Used = mark, refs.Mark{} })
}

// FollowTabs is for after the app has changed its active tab: keys then go to
// that, rather than to the target from before.
func (c *Call) FollowTabs(ctx context.Context) error {
	_, store, session, err := c.appAndSession(ctx)
	if err != nil {
		return err
	}
	if session.Pinned.ID != "" {
		c.Note(session.Pinned.Name + " is pinned, so it stays the default; agent-attach use --clear follows the active tab")
	}
	return store.UpdateSession(ctx, func(s *refs.Session) { s.Used = refs.Mark{} })
}
