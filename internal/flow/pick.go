package flow

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
)

func pickCommand() *command.Command {
	return &command.Command{
		Name: "pick", Group: command.GroupTest, ForUser: true, Summary: "let a person point at an element, and print its ref and locator",
		Help:     "The app does not get the click. It waits for a minute unless --timeout says otherwise.",
		Examples: []string{"pick"}, Timeout: time.Minute, Run: pick,
	}
}

// Picked is the result of pick.
type Picked struct {
	Ref     string `json:"ref"`
	Locator string `json:"locator"`
}

// Kind implements command.Result.
func (Picked) Kind() string     { return "picked" }
func (p Picked) String() string { return p.Ref + " " + p.Locator }

func pick(ctx context.Context, c *command.Call) (command.Result, error) {
	type choice struct {
		target string
		key    refs.Key
		err    error
	}
	var chosen atomic.Pointer[choice]
	var ready atomic.Int64
	waiting, stop := context.WithTimeout(ctx, c.Timeout())
	defer stop()
	announce := sync.OnceFunc(func() { progress(c, "Click an element in the app, or press Escape there to cancel.") })
	err := inEachTarget(waiting, c, func(ctx context.Context, p *page.Page) error {
		counted := sync.OnceFunc(func() { ready.Add(1) })
		defer counted()
		key, err := p.AwaitPick(ctx, counted)
		if ctx.Err() == nil && (err == nil || fault.Is(err, fault.Interrupted)) && chosen.CompareAndSwap(nil, &choice{p.Target.ID, key, err}) {
			stop()
		}
		return err
	}, func(watched int) error {
		if ready.Load() >= int64(watched) {
			announce()
		}
		return nil
	})
	made := chosen.Load()
	if made == nil {
		return nil, cmp.Or(err, context.Cause(ctx), error(fault.New(fault.Timeout, "nothing was picked within %s", c.Timeout()).WithHint("allow longer with --timeout")))
	} else if made.err != nil {
		return nil, made.err
	}
	return c.On(made.target).Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		ref, locator, err := v.Page.Name(ctx, made.key)
		return Picked{refs.Name(ref), locator}, err
	})
}
