package page

import (
	"context"
	"slices"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/targets"
)

// A <webview> shares one keyboard with the page around it. Whichever target keys
// are sent to, they go to the view that was clicked last.

// lacksKeyboard reports whether the target is a webview, and keys would go elsewhere in its window.
func (p *Page) lacksKeyboard(ctx context.Context) (bool, error) {
	if !p.Target.IsWebview() {
		return false, nil
	}
	info, err := p.hello(ctx)
	return !info.Focused, err
}

// needsKeyboard refuses keys that would go to another view.
func (p *Page) needsKeyboard(ctx context.Context) error {
	if lacks, err := p.lacksKeyboard(ctx); err != nil || !lacks {
		return err
	}
	return fault.New(fault.NotActionable, "this webview does not have the keyboard, so keys would go elsewhere in its window").
		WithHint("click something in it first, or use fill")
}

// takeKeyboard clicks a text field if keys would not reach it otherwise. No script can do that.
func (p *Page) takeKeyboard(ctx context.Context, field refs.Locator) error {
	if lacks, err := p.lacksKeyboard(ctx); err != nil || !lacks {
		return err
	}
	if _, err := p.Click(ctx, field, Click{Button: "left"}); err != nil {
		return err
	}
	return p.readBack(ctx, func() error {
		if err := p.needsKeyboard(ctx); err != nil {
			return NotYet(err)
		}
		return nil
	})
}

// focusInGuest is the refusal for keys when the focus is in a frame that is no part of this target.
func (p *Page) focusInGuest() error {
	name := "T"
	if guests := slices.DeleteFunc(slices.Clone(p.App.Targets), func(t targets.Target) bool { return !t.IsWebview() }); len(guests) == 1 {
		name = guests[0].Name
	}
	return NotYet(fault.New(fault.NotActionable, "the focus is in a webview, which is a target of its own").
		WithHint("add --target %s, or click something out here first", name))
}
