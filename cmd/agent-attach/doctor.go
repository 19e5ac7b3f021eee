package main

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/intent"
	"agent-attach/internal/page"
	"agent-attach/render"
	"agent-attach/targets"
)

func doctorCommand() *command.Command {
	return &command.Command{
		Name: "doctor", Group: command.GroupApp, Summary: "check the port, the engine, the pages, the state folder and the model settings",
		Help:     "It changes nothing in the app and calls no model. A warning leaves the exit code 0; a failure gives the code that other commands would.",
		Examples: []string{"doctor"},
		Run: func(ctx context.Context, c *command.Call) (command.Result, error) {
			d := &diagnosis{}
			d.checkApp(ctx, c)
			d.checkState(c)
			d.checkModel(c)
			return d, cmp.Or(context.Cause(ctx), d.verdict())
		},
	}
}

// The statuses of a check.
const (
	passed = "ok"
	warned = "warning"
	failed = "failed"
)

type check struct {
	Name    string   `json:"name"`
	Status  string   `json:"status"`
	Message string   `json:"message"`
	Details []string `json:"details,omitempty"`
	Hint    string   `json:"hint,omitempty"`
	kind    fault.Kind
}

type diagnosis struct {
	Checks []check `json:"checks"`
}

func (*diagnosis) Kind() string { return "diagnosis" }

func (d *diagnosis) String() string {
	marks := map[string]string{passed: "✓", warned: "!", failed: "✗"}
	var lines []string
	for _, c := range d.Checks {
		lines = append(lines, marks[c.Status]+" "+c.Name+": "+c.Message)
		for _, detail := range c.Details {
			lines = append(lines, "    "+detail)
		}
		if c.Hint != "" {
			lines = append(lines, "  hint: "+c.Hint)
		}
	}
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, "\n", `\n`)
	}
	return strings.Join(lines, "\n")
}

func (d *diagnosis) pass(name, format string, args ...any) {
	d.Checks = append(d.Checks, check{Name: name, Status: passed, Message: fmt.Sprintf(format, args...)})
}

func (d *diagnosis) warn(name, message, hint string) {
	d.Checks = append(d.Checks, check{Name: name, Status: warned, Message: message, Hint: hint})
}

func (d *diagnosis) fail(name string, err error) {
	f := fault.From(err)
	d.Checks = append(d.Checks, check{Name: name, Status: failed, Message: f.Message, Details: f.Details, Hint: f.Hint, kind: f.Kind})
}

func (d *diagnosis) verdict() error {
	var names []string
	var kind fault.Kind
	for _, c := range d.Checks {
		if c.Status == failed {
			names, kind = append(names, c.Name), cmp.Or(kind, c.kind)
		}
	}
	if names == nil {
		return nil
	}
	return fault.New(kind, "these checks failed: %s", strings.Join(slices.Compact(names), ", "))
}

func (d *diagnosis) checkApp(ctx context.Context, c *command.Call) {
	app, err := c.App(ctx)
	if err != nil {
		d.fail("endpoint", err)
		d.suggest(ctx, c, fault.From(err))
		return
	}
	d.pass("endpoint", "%s is a debugging port", app.Endpoint)
	d.checkExposure(ctx, app.Endpoint)
	d.checkEngine(ctx, c, app)
	d.checkTargets(ctx, c, app)
}

// suggest adds the ways to an app that the failure has not already named.
func (d *diagnosis) suggest(ctx context.Context, c *command.Call, failure *fault.Error) {
	if failure.Kind != fault.Unreachable {
		return
	}
	if !slices.ContainsFunc(failure.Details, func(line string) bool { return strings.Contains(line, "--remote-debugging-port") }) {
		d.Checks = append(d.Checks, check{Name: "launch", Status: warned, Message: "an app opens its port only when told to", Details: targets.LaunchLines("N")})
	}
	if _, err := c.Endpoint(); err != nil {
		return // --app found nothing, and has listed the others
	}
	if running, _ := targets.Discover(ctx); len(running) > 0 {
		d.Checks = append(d.Checks, check{
			Name: "apps", Status: warned, Message: "these running apps were given a debugging port",
			Details: strings.Split(command.Apps{Apps: running}.String(), "\n"), Hint: "choose one with --app NAME or --port N",
		})
	}
}

func (d *diagnosis) checkExposure(ctx context.Context, endpoint targets.Endpoint) {
	const remedy = "have the app listen on 127.0.0.1, and reach it from elsewhere through ssh -L"
	if !endpoint.IsLocal() {
		d.warn("network", endpoint.String()+" is reached over the network, and a debugging port asks for no password", remedy)
		return
	}
	addresses, err := endpoint.Listeners(ctx)
	open := slices.IndexFunc(addresses, func(a netip.AddrPort) bool { return !a.Addr().IsLoopback() })
	switch {
	case err != nil || addresses == nil:
		d.warn("network", "cannot tell whether the port listens beyond loopback", "")
	case open >= 0:
		d.warn("network", "the port listens on "+addresses[open].String()+", so anyone who can reach this machine can control the app", remedy)
	case len(addresses) > 1:
		d.warn("network", fmt.Sprintf("the port is open on %s and on %s, which may be two apps", addresses[0], addresses[1]), "agent-attach apps")
	default:
		d.pass("network", "it listens on loopback only (%s)", addresses[0])
	}
}

func (d *diagnosis) checkEngine(ctx context.Context, c *command.Call, app *targets.App) {
	ctx, cancel := context.WithTimeout(ctx, max(c.Timeout(), time.Second))
	defer cancel()
	version, err := app.Endpoint.Version(ctx)
	switch chromium := version.Chromium(); {
	case err != nil:
		d.warn("engine", "its version is unknown: "+err.Error(), "")
	case len(app.Targets) > 0 && app.Targets[0].IsNode():
		d.warn("engine", render.Quote(version.Browser)+" is a Node inspector, which has no pages", "eval works here; the windows are on the app's --remote-debugging-port")
	case chromium == 0:
		d.warn("engine", render.Quote(version.Browser)+" names no Chromium version", "")
	case !page.TakesKeys(chromium):
		d.warn("engine", fmt.Sprintf("Chromium %d is too old for key events, so press and type are refused", chromium), "click and fill need none")
	default:
		d.pass("engine", "Chromium %d", chromium)
	}
}

func (d *diagnosis) checkTargets(ctx context.Context, c *command.Call, app *targets.App) {
	if len(app.Targets) == 0 {
		d.fail("targets", fault.New(fault.NoTarget, "the app has no window").WithHint("open one, or: agent-attach wait --app"))
		return
	}
	survey := app.Survey(ctx)
	var hidden []string
	var blocked []error
	for _, t := range app.Targets {
		view := survey.Views[t.ID]
		if view.State == targets.NotResponding {
			if err := whyBlocked(ctx, c, t); err != nil {
				blocked = append(blocked, err)
				continue
			}
			view = app.View(ctx, t)
			survey.Views[t.ID] = view
		}
		if view.State == targets.Hidden && !t.IsNode() {
			hidden = append(hidden, t.Name)
		}
	}
	if chosen, err := app.Default(survey); err != nil {
		d.warn("targets", fmt.Sprintf("%d, and no default: %s", len(app.Targets), err), "agent-attach list")
	} else {
		d.pass("targets", "%d; the one in front is %s %s", len(app.Targets), chosen.Name, render.Quote(render.Shorten(chosen.Title, 80)))
	}
	if survey.Doubt != "" {
		d.warn("targets", survey.Doubt, "")
	}
	for _, err := range blocked {
		d.fail("pages", err)
	}
	switch {
	case blocked != nil:
	case len(hidden) == len(app.Targets):
		d.warn("pages", "all are hidden or minimised, so screenshots and the wheel may fail", "show the app's window")
	case hidden != nil:
		d.pass("pages", "all answer; hidden: %s", strings.Join(hidden, ", "))
	default:
		d.pass("pages", "all answer")
	}
}

// whyBlocked stays on a page for long enough that its watchdog can give a cause. It is nil for a page that was only slow.
func whyBlocked(ctx context.Context, c *command.Call, t targets.Target) error {
	const patience = 2 * time.Second
	visit := c.As(c.Command, command.Values{"target": {t.ID}, "timeout": {patience.String()}})
	visit.Outcome = &command.Outcome{}
	_, err := visit.Visit(ctx, func(ctx context.Context, _ *command.Visit) (command.Result, error) {
		return nil, page.Sleep(ctx, patience+patience*3/4)
	})
	if err == nil {
		return nil
	}
	cause := *fault.From(err)
	cause.Message = t.Name + ": " + cause.Message
	return &cause
}

func (d *diagnosis) checkState(c *command.Call) {
	dir, err := c.StateDir()
	if err != nil {
		d.fail("state", err)
	} else if err := tryWriting(dir); err != nil {
		d.fail("state", fault.New(fault.State, "cannot save state: %w", err).WithHint("set AGENT_ATTACH_STATE_DIR to a folder that can be written"))
	} else {
		d.pass("state", "%s can be written", dir)
	}
}

func tryWriting(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "doctor-")
	if err != nil {
		return err
	}
	return cmp.Or(file.Close(), os.Remove(file.Name()))
}

func (d *diagnosis) checkModel(c *command.Call) {
	switch model, err := intent.CheckModel(c.Getenv); {
	case err != nil:
		d.fail("model", err)
	case model == "":
		d.pass("model", "none is set up; only extract, and requests that intent cannot match, need one")
	default:
		d.pass("model", "%s (not called)", model)
	}
}
