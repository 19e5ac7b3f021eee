package flow

import (
	"context"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

const (
	shell  = "shell"
	bridge = "globalThis.__quiverAutomation"
	// tabTime is the timeout of what waits for the app to make a view.
	tabTime = 15 * time.Second
)

func electrobunCommands(rest command.Table) command.Table {
	id := []command.Param{{Name: "id", Help: "a tab's id, as tabs prints it"}}
	shellEval := *rest.Find("eval")
	eval := shellEval.Run
	shellEval.Name, shellEval.Summary, shellEval.Help = "shell eval", "run JavaScript in an Electrobun app's shell", "It is eval with --target shell."
	shellEval.Examples = []string{`shell eval "__quiverAutomation.listTabs()"`}
	shellEval.Run = func(ctx context.Context, c *command.Call) (command.Result, error) { return eval(ctx, c.On(shell)) }
	table := command.Table{{
		Name: "tabs", Summary: "list the app's tabs; a * marks the active one, which is the default target",
		Help:     "It asks the bridge window.__quiverAutomation of an Electrobun app's shell. Without one it lists the targets.",
		Examples: []string{"tabs"}, Run: tabs,
	}, {
		Name: "new-tab", Summary: "ask the app for a new tab, and wait until it has loaded",
		Examples: []string{"new-tab"}, Acts: true, Timeout: tabTime, Run: newTab,
	}, {
		Name: "tab switch", Summary: "ask the app to make a tab the active one",
		Examples: []string{"tab switch tab-2"}, Args: id, Acts: true,
		Run: changeTab("activate", "Switched to", func(now Tabs, id string) bool { return now.Active == id }),
	}, {
		Name: "tab close", Summary: "ask the app to close a tab",
		Examples: []string{"tab close tab-2"}, Args: id, Acts: true,
		Run: changeTab("closeTab", "Closed", func(now Tabs, id string) bool { return !now.has(id) }),
	}, &shellEval, {
		Name: "open-repo", Summary: "open a repository through the app's own dialog",
		Help:     `It brings up the dialog if need be, fills the field whose placeholder has "path/to/repo", presses Open, and waits for the repository's name.`,
		Examples: []string{"open-repo ~/src/app", "open-repo https://github.com/owner/app/pull/7 tab-2"},
		Args:     []command.Param{{Name: "path", Help: "a path or a pull request's URL"}, {Name: "tab", Optional: true, Help: "a tab's id (default the active one)"}},
		Acts:     true, Run: openRepo,
	}}
	for _, c := range table {
		c.Group = command.GroupApp
	}
	return table
}

// Tab is one of the app's tabs.
type Tab struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// Tabs is the result of tabs.
type Tabs struct {
	Tabs   []Tab  `json:"tabs"`
	Active string `json:"activeTabId"`
}

// Kind implements command.Result.
func (Tabs) Kind() string { return "tabs" }

func (t Tabs) String() string {
	if len(t.Tabs) == 0 {
		return "(the app has no tab)"
	}
	lines := make([]string, len(t.Tabs))
	for i, tab := range t.Tabs {
		lines[i] = map[bool]string{true: "* ", false: "  "}[tab.ID == t.Active] + caption(tab.ID) + "  " + render.Quote(tab.Label)
	}
	return strings.Join(lines, "\n")
}

func (t Tabs) has(id string) bool {
	return slices.ContainsFunc(t.Tabs, func(tab Tab) bool { return tab.ID == id })
}

// askBridge calls a method of the shell's bridge.
func askBridge(ctx context.Context, v *command.Visit, result any, method string, args ...any) error {
	const call = "async (method, ...args) => typeof " + bridge + "?.[method] === 'function' ? [await " + bridge + "[method](...args)] : []"
	encoded, err := v.Page.CallBridge(ctx, call, append([]any{method}, args...)...)
	var answers []json.RawMessage
	switch {
	case err != nil:
		return err
	case json.Unmarshal(encoded, &answers) != nil || len(answers) == 0:
		return fault.New(fault.Unsupported, "the app's shell has no window.__quiverAutomation.%s", method).
			WithHint("use the app's own controls, or describe its bridge in agent-attach.yaml")
	case result != nil && json.Unmarshal(answers[0], result) != nil:
		return fault.New(fault.Protocol, "the bridge's %s gave %s, which is not what it should", method, render.Shorten(string(answers[0]), 200))
	}
	return nil
}

// inShell visits the shell, whatever the default target is.
func inShell(ctx context.Context, c *command.Call, run command.PageFunc) (command.Result, error) {
	reached := false
	result, err := c.On(shell).Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		reached = true
		return run(ctx, v)
	})
	c.Outcome.Target = ""
	if fault.Is(err, fault.NoTarget) && !reached {
		err = fault.From(err).WithHint("%s needs an Electrobun app's shell; for other apps, agent-attach list shows the targets", c.Command.Name)
	}
	return result, err
}

func tabs(ctx context.Context, c *command.Call) (command.Result, error) {
	result, err := inShell(ctx, c, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		var now Tabs
		err := askBridge(ctx, v, &now, "listTabs")
		return now, err
	})
	if fault.Is(err, fault.NoTarget, fault.Unsupported) {
		return c.Table.Find("list").Run(ctx, c)
	}
	return result, err
}

func newTab(ctx context.Context, c *command.Call) (command.Result, error) {
	var made struct {
		ID string `json:"tabId"`
	}
	_, err := inShell(ctx, c, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		return nil, askBridge(ctx, v, &made, "newTabAndActivate")
	})
	if err != nil {
		return nil, err
	} else if made.ID == "" {
		return nil, fault.New(fault.NotConfirmed, "the app was asked for a new tab, but gave no tabId").WithHint("agent-attach tabs")
	}
	wait := c.Table.Find("wait")
	_, err = wait.Run(ctx, c.As(wait, command.Values{"app": {"true"}, "target": {made.ID}, "timeout": {c.Timeout().String()}}))
	if c.Outcome.Target = ""; err != nil {
		failure := fault.From(err)
		failure.Message = "the app made " + caption(made.ID) + ", but " + failure.Message
		return nil, failure
	}
	return command.Action{Summary: "Opened " + caption(made.ID), Value: made.ID}, c.FollowTabs(ctx)
}

// changeTab makes a command that calls the bridge with a tab's id, and waits until the app's tabs show the effect.
func changeTab(method, verb string, done func(now Tabs, id string) bool) func(context.Context, *command.Call) (command.Result, error) {
	return func(ctx context.Context, c *command.Call) (command.Result, error) {
		id := c.String("id")
		result, err := inShell(ctx, c, func(ctx context.Context, v *command.Visit) (command.Result, error) {
			var before Tabs
			if err := askBridge(ctx, v, &before, "listTabs"); err != nil {
				return nil, err
			} else if !before.has(id) {
				return nil, fault.New(fault.NoTarget, "the app has no tab %q", id).WithDetails(strings.Split(before.String(), "\n")...).WithHint("agent-attach tabs")
			} else if err := askBridge(ctx, v, nil, method, id); err != nil {
				return nil, err
			}
			return command.Action{Summary: verb + " " + caption(id), Value: id}, page.Poll(ctx, time.Now().Add(c.Timeout()), func() error {
				var now Tabs
				if err := askBridge(ctx, v, &now, "listTabs"); err != nil || done(now, id) {
					return err
				}
				return page.NotYet(fault.New(fault.NotConfirmed, "the app's %s was called, but its tabs do not show the effect", method).WithHint("agent-attach tabs"))
			})
		})
		if err != nil {
			return nil, err
		}
		return result, c.FollowTabs(ctx)
	}
}
