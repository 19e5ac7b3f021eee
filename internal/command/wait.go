package command

import (
	"context"
	"slices"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func waitCommands() Table {
	return Table{{
		Name: "wait", Group: GroupRead, Summary: "wait for a time, an element, a text, a condition or the app",
		Help:     "It waits for 10 seconds unless --timeout says otherwise, and goes on if the app reloads itself meanwhile.",
		Examples: []string{`wait --text "Saved"`, "wait 'dialog \"Export\"' --gone", "wait 500", "wait --app --timeout 30s"},
		Args:     []Param{{Name: "what", Value: "MS|LOCATOR", Optional: true, MayBeRef: true, Help: "a time, or an element that has to be visible"}},
		Options: []Param{
			{Name: "gone", Type: Switch, Help: "until the element or the text is no longer visible"},
			{Name: "text", Type: Text, Value: "TEXT", Help: "until the page shows these whole words, in any letter case"},
			{Name: "fn", Value: "JS", Help: "until this JavaScript is truthy"},
			{Name: "url", Value: "PATTERN", Help: "until the URL has this piece, or matches a pattern with *"},
			{Name: "settled", Type: Switch, Help: "until the screen stops changing, clocks and spinners aside"},
			{Name: "network-idle", Type: Switch, Help: "until no request has begun or been open for half a second"},
			{Name: "dialog", Choices: []string{page.Accept, page.Dismiss}, Acts: true, Help: "until a dialog opens, and answer it so"},
			{Name: "app", Type: Switch, Help: "until the port is open and the target has loaded"},
		},
		Timeout: 10 * time.Second, Run: wait,
	}}
}

func wait(ctx context.Context, c *Call) (Result, error) {
	given := slices.DeleteFunc([]string{"what", "text", "fn", "url", "settled", "network-idle", "dialog", "app"},
		func(name string) bool { return !c.Given(name) })
	if len(given) != 1 {
		return nil, c.Command.misuse("wait takes one thing to wait for, and got %d", len(given))
	}
	kind := given[0]
	value, gone := c.String(kind), c.Bool("gone")
	length := parseDuration(value)
	if kind == "what" && length >= 0 {
		kind = "time"
	}
	switch {
	case strings.TrimSpace(value) == "":
		return nil, c.Command.misuse("what to wait for is empty")
	case gone && kind != "what" && kind != "text":
		return nil, c.Command.misuse("--gone goes with a locator or with --text")
	case kind == "time" && !c.Bool("diff"):
		return did(nil, "Waited %s", length), page.Sleep(ctx, length)
	case kind == "fn" && c.ReadOnly():
		return nil, c.refuseToAct()
	case kind == "app":
		return waitForApp(ctx, c)
	case kind == "what":
		if _, err := refs.ParseLocator(value); err != nil {
			return nil, err
		}
	}
	state := map[bool]string{false: "visible", true: "gone"}[gone]
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
		switch p := v.Page; kind {
		case "time":
			return did(nil, "Waited %s", length), page.Sleep(ctx, length)
		case "what":
			return did(nil, "%s is %s", c.Locator("what"), state), p.WaitFor(ctx, c.Locator("what"), gone)
		case "text":
			return did(nil, "The text %s is %s", render.Quote(value), state), p.WaitText(ctx, value, gone)
		case "fn":
			return did(nil, "The condition holds"), p.WaitTrue(ctx, value)
		case "url":
			url, err := p.WaitURL(ctx, value)
			return did(nil, "The URL is %s", render.Quote(url)), err
		case "settled":
			return did(nil, "The screen has settled"), p.WaitSettled(ctx)
		case "network-idle":
			return did(nil, "The network is idle"), p.WaitNetworkIdle(ctx)
		default:
			return did(nil, "A dialog opened"), p.AwaitDialog(ctx)
		}
	})
}

func waitForApp(ctx context.Context, c *Call) (result Result, err error) {
	deadline := time.Now().Add(c.Timeout())
	ctx, cancel := context.WithDeadline(ctx, deadline.Add(time.Second))
	defer cancel()
	err = page.Poll(ctx, deadline, func() (err error) {
		c.anyTarget = true
		result, err = c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
			if v.Page.Target.IsNode() {
				return did(nil, "The process is up"), nil
			}
			return did(nil, "The app is up"), v.Page.WaitLoaded(ctx)
		})
		if fault.Is(err, fault.Unreachable, fault.NoTarget, fault.TargetGone, fault.Timeout, fault.Blocked) {
			return page.NotYet(err)
		}
		return err
	})
	if fault.Is(err, fault.Unreachable, fault.NoTarget, fault.TargetGone) {
		cause := fault.From(err)
		err = &fault.Error{Kind: fault.Timeout, Message: "after " + c.Timeout().String() + ", " + cause.Message, Details: cause.Details, Hint: cause.Hint}
	}
	return result, err
}
