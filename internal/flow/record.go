package flow

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
	"agent-attach/targets"
)

func recordCommand() *command.Command {
	return &command.Command{
		Name: "record", Group: command.GroupTest, ForUser: true, Summary: "write what a person does in the app as a workflow, until Ctrl-C",
		Help:     "Typed text becomes parameters. A password, and text that the app does not show, become secret parameters and are not saved. Without --target every window is recorded.",
		Examples: []string{"record workflows/open.yaml", "record login.yaml --duration 30s"},
		Args:     []command.Param{{Name: "path", Value: "FILE"}},
		Options:  []command.Param{{Name: "duration", Type: command.Duration, Value: "TIME", Help: "stop after this long"}, overwriteOption()},
		Run:      record,
	}
}

// recording is what a person has done so far, in all targets.
type recording struct {
	*command.Call
	mu       sync.Mutex
	gestures []aimedGesture
	// ready counts the targets that are being listened to.
	ready int
}

func record(ctx context.Context, c *command.Call) (command.Result, error) {
	file := c.String("path")
	if err := checkWritable(c, file); err != nil {
		return nil, err
	}
	if c.Given("duration") {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Duration("duration"))
		defer cancel()
	}
	r := &recording{Call: c}
	d, saved := &draft{}, 0
	var unsaved error
	save := func() error {
		gestures := r.soFar()
		if len(gestures) == saved {
			return nil
		}
		if d, saved = r.draft(gestures), len(gestures); len(d.steps) == 0 {
			return nil
		}
		unsaved = d.save(file, c.Table)
		return unsaved
	}
	announce := sync.OnceFunc(func() { progress(c, "Recording to "+file+". Use the app, and press Ctrl-C here to stop.") })
	// The file is kept up to date, so that little is lost however the recording ends.
	err := inEachTarget(ctx, c, r.listen, func(watched int) error {
		r.mu.Lock()
		ready := r.ready
		r.mu.Unlock()
		if ready >= watched {
			announce()
		}
		return save()
	})
	switch unsaved = cmp.Or(save(), unsaved); {
	case unsaved != nil || err != nil && len(d.steps) == 0:
		return nil, cmp.Or(unsaved, err)
	case len(d.steps) == 0:
		return nil, fault.New(fault.NotFound, "nothing was done in the app, so %s was not written", file).WithHint("native menus and dialogs cannot be recorded")
	case err != nil:
		c.Note("the recording ended because " + err.Error())
	}
	for _, p := range d.params {
		if p.secret {
			c.Note("what may be a password was not saved; set " + p.env + " to run the workflow")
		}
	}
	return command.Action{Summary: "Recorded " + render.Count(len(d.steps), "step") + " to " + file, Value: file}, nil
}

func progress(c *command.Call, line string) {
	if c.Progress != nil {
		c.Progress(line)
	}
}

func (r *recording) listen(ctx context.Context, p *page.Page) error {
	where := aimOf(p.App, p.Target)
	ready := sync.OnceFunc(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.ready++
	})
	defer ready()
	return p.Record(ctx, ready, func(g page.Gesture) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.gestures = append(r.gestures, aimedGesture{Gesture: g, aim: where})
	})
}

// aimOf names a target in a way that outlives a restart, in which ids and ports change.
func aimOf(app *targets.App, t targets.Target) aim {
	leadsBack := func(found targets.Target, err error) bool { return err == nil && found.ID == t.ID }
	if t.Named {
		return aim{target: t.Name}
	} else if len(app.Candidates()) == 1 {
		return aim{}
	}
	if address, err := url.Parse(t.URL); err == nil {
		// The query comes last, since it may change with each run.
		for _, piece := range []string{"/" + path.Base(address.EscapedPath()), address.EscapedPath()} {
			if len(piece) > 2 && leadsBack(app.FindURL(piece)) {
				return aim{url: piece}
			}
		}
		if t.Title != "" && !hasCredential(t.Title) && leadsBack(app.Find(t.Title)) {
			return aim{target: t.Title}
		}
		var pieces []string
		if at := strings.IndexAny(t.URL, "?#"); at >= 0 {
			pieces = append([]string{t.URL[at:]}, strings.Split(address.RawQuery, "&")...)
		}
		for _, piece := range pieces {
			if piece != "" && !hasCredential("?"+piece) && leadsBack(app.FindURL(piece)) {
				return aim{url: piece}
			}
		}
	}
	return aim{target: t.Name}
}

// soFar are the gestures, in the order in which they were made.
func (r *recording) soFar() []aimedGesture {
	r.mu.Lock()
	defer r.mu.Unlock()
	slices.SortStableFunc(r.gestures, func(a, b aimedGesture) int { return cmp.Compare(a.At, b.At) })
	return slices.Clone(r.gestures)
}

func (r *recording) draft(gestures []aimedGesture) *draft {
	d := &draft{secrets: &r.Secrets}
	var previous string
	for _, g := range condense(gestures) {
		// A person waits for the app before going on. So does a locator, but keys and the wheel do not.
		if slices.Contains([]string{"press", "keyboard type", "scroll"}, g.Command) && previous != "" && (previous != "keyboard type" || g.Command != "press") {
			d.steps = append(d.steps, drafted{command: "wait", aim: g.aim, values: map[string][]template{"settled": {"true"}}})
		}
		previous = g.Command
		d.steps = append(d.steps, r.stepOf(g, d))
	}
	return d
}

// stepOf makes a step of a gesture, and declares the parameters that it needs.
func (r *recording) stepOf(g aimedGesture, d *draft) drafted {
	s := drafted{command: g.Command, aim: g.aim, values: map[string][]template{}}
	for name, values := range g.Values {
		for _, value := range values {
			s.values[name] = append(s.values[name], template(r.Secrets.Scrub(value)))
		}
	}
	const words = 3
	hide := func(key, name string) { s.values[key] = []template{d.declare(param{spelling: name, secret: true})} }
	switch text := strings.Join(g.Values["text"], ""); {
	case g.Command == "fill" && g.Secret:
		hide("text", slug(g.Label, "_", words, "password"))
	case g.Command == "fill" && text != "":
		s.values["text"] = []template{d.declare(param{spelling: slug(g.Label, "_", words, "text"), fallback: text})}
	case g.Command == "keyboard type" && (g.Secret || d.isSecret(text)):
		hide("text", "typed_secret")
	case g.Command == "upload": // a page is told only the names, so the paths must be easy to give
		for i, name := range g.Values["paths"] {
			s.values["paths"][i] = d.declare(param{spelling: "file", fallback: name})
		}
	}
	if g.secretAnswer || d.isSecret(strings.Join(g.Values["dialog-text"], "")) {
		hide("dialog-text", "prompt_answer")
	}
	return s
}
