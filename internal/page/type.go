package page

import (
	"context"
	"strings"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// Text is text to enter.
type Text struct {
	Value  string
	Secret bool
	// Piped says that it came from a file, whose last line break is not meant for a one-line field.
	Piped bool
}

// in is the text as a field would hold it, with every line break as \n.
func (t Text) in(f field) string {
	value := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(t.Value)
	if t.Piped && (f.Kind == kindLine || f.Kind == kindPicker) {
		return strings.TrimRight(value, "\n")
	}
	return value
}

// Typing says how to enter text at the focus.
type Typing struct {
	Insert   bool          // all at once and without key events, as an input method does
	Anywhere bool          // even if no field has the focus; nothing is then read back
	Delay    time.Duration // between keys
	Submit   bool          // then press Enter
}

// Typed is where text went.
type Typed struct {
	Into   *Subject // nil if no field had the focus
	Secret bool
}

// Type enters text at the focus.
func (p *Page) Type(ctx context.Context, text Text, how Typing) (Typed, error) {
	if err := p.lockInput(ctx); err != nil {
		return Typed{}, err
	}
	var e *element
	var before field
	err := p.retry(ctx, func() (err error) {
		if e, err = p.focusedElement(ctx); err == nil {
			err = p.ask(ctx, e, &before, "inspect")
		}
		if err != nil || how.Anywhere {
			return err
		}
		if before.Kind == kindNone {
			return NotYet(fault.New(fault.NotActionable, "no text field has the focus; it is on %s", e).
				WithHint("focus or click a field first, or send the keys anyway with: agent-attach keyboard type"))
		}
		return before.refusal(e)
	})
	if err != nil {
		return Typed{}, err
	}
	text.Value = text.in(before)
	typed := Typed{}
	if before.Kind != kindNone {
		typed.Into = &e.Subject
	}
	prompted := before.Kind == kindTerminal && !p.isMasked(e.key)
	if typed.Secret, err = p.protect(ctx, e, before, text); err != nil {
		return typed, err
	}
	keys := &typist{Page: p, Typing: how, field: e}
	p.leftText = text.Value != "" && !how.Submit && !strings.HasSuffix(text.Value, "\n")
	if err = keys.enter(ctx, text.Value); err == nil && prompted && typed.Secret && text.Value != "" {
		err = p.unmaskUnlessEchoed(ctx, e.key, text.Value)
	}
	if err == nil && !how.Anywhere && text.Value != "" {
		err = p.checkTyped(ctx, e, before, text.Value, typed.Secret)
	}
	if err == nil && how.Submit {
		err = keys.press(ctx, "the key Enter", "\n")
	}
	return typed, err
}

// checkTyped reads back a native field that kept the focus throughout.
func (p *Page) checkTyped(ctx context.Context, e *element, before field, text string, secret bool) error {
	if strings.ContainsAny(text, "\n\t") {
		return nil
	}
	native := before.Kind == kindLine || before.Kind == kindArea
	return p.readBack(ctx, func() error {
		var now field
		var states States
		err := p.ask(ctx, e, &now, "inspect")
		if err == nil {
			err = p.ask(ctx, e, &states, "statesOf")
		}
		switch {
		case cdp.Gone(err):
			return fault.New(fault.NotConfirmed, "the keys were delivered, but the page was replaced meanwhile, so they may be lost").WithHint(refs.SnapshotHint)
		case err != nil || !native || !states.Focused || strings.Contains(significant(now.Value), significant(text)) && (now.Value != before.Value || before.Selected):
			return err
		}
		return NotYet(fault.New(fault.NotConfirmed, "the keys were delivered, but %s did not take them all: it holds %s", e, p.shown(now.Value, secret)))
	})
}

// shown quotes a value for a message.
func (p *Page) shown(value string, secret bool) string {
	if secret && value != "" {
		value = refs.Mask
	}
	return render.Quote(render.Shorten(p.secrets.Scrub(value), 120))
}
