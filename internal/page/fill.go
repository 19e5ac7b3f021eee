package page

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// Filled is the outcome of Fill.
type Filled struct {
	Subject
	Secret bool
	Text   string // as it was entered
	// Value is what the field holds, which a mask may have formatted.
	Value string
}

// filling is one Fill under way.
type filling struct {
	*Page
	locator refs.Locator
	text    string
	secret  bool
	e       *element // the field itself, which the locator may only label or wrap
	field   field
}

// Fill replaces what a field holds, and reads it back.
func (p *Page) Fill(ctx context.Context, locator refs.Locator, text Text, submit bool) (Filled, error) {
	f := &filling{Page: p, locator: locator}
	_, err := p.approach(ctx, locator, approach{enabled: true, asks: "inspectFieldOf", narrow: func(e *element) (_ *element, err error) {
		if err = f.inspect(ctx, e); err == nil {
			f.text = text.in(f.field)
			f.secret, err = p.protect(ctx, f.e, f.field, Text{Value: f.text, Secret: text.Secret})
		}
		if err == nil {
			err = f.admit(ctx)
		}
		return e, err
	}})
	if err == nil && f.field.takesKeys() {
		err = p.takeKeyboard(ctx, locator)
	}
	if err != nil {
		return Filled{}, err
	}
	filled := Filled{Subject: f.e.Subject, Secret: f.secret, Text: f.text}
	if err = f.write(ctx); err == nil {
		filled.Value, err = f.verify(ctx)
	}
	if f.field.Kind != kindLine {
		filled.Value = f.text
	}
	if p.leftText = !submit; err == nil && submit {
		err = f.keys(ctx, "the Enter key", "Enter")
	}
	return filled, err
}

func (f *filling) inspect(ctx context.Context, e *element) (err error) {
	if err = f.ask(ctx, e, &f.field, "inspectFieldOf"); err != nil {
		return err
	}
	if f.e = e; !f.field.Own {
		f.e, err = f.related(ctx, e, "fieldOf")
	}
	return err
}

// admit refuses text that the field cannot hold, while nothing has been changed.
func (f *filling) admit(ctx context.Context) error {
	cannot := func(format string, args ...any) *fault.Error {
		return fault.New(fault.NotActionable, "%s %s", f.e, fmt.Sprintf(format, args...))
	}
	if err := f.field.refusal(f.e); err != nil {
		return err
	}
	length := len(utf16.Encode([]rune(f.text)))
	switch kind := f.field.Kind; {
	case kind == kindSelect:
		return cannot("is a list, not a text field").WithHint("use select")
	case kind == kindTerminal:
		return cannot("is a terminal, whose text cannot be replaced").WithHint("focus it, then use type and press Enter")
	case kind == kindNone:
		return cannot("is not a text field").WithHint("use click, check, select or upload; %s shows each element's role", refs.SnapshotHint)
	case kind == kindLine && strings.Contains(f.text, "\n"):
		return cannot("holds one line, and the text has a line break").WithHint("to press Enter after filling, use --submit")
	case f.field.MaxLength >= 0 && length > f.field.MaxLength:
		return cannot("holds at most %d characters, and the text has %d", f.field.MaxLength, length)
	case kind != kindPicker && f.field.Type != "number":
		return nil
	}
	var held string
	f.text = strings.TrimSpace(f.text)
	if err := f.ask(ctx, f.e, &held, "wouldHold", f.text); err != nil {
		return err
	}
	// The browser drops a date's empty seconds, and writes numbers and colours its own way.
	if !strings.EqualFold(held, f.text) && !sameNumber(held, f.text) && (held == "" || f.field.Type != "datetime-local") {
		return cannot("is a %s field, which cannot hold %s", f.field.Type, f.shown(f.text, f.secret)).WithHint("%s", formOf(f.field.Type, held))
	}
	f.text = held
	return nil
}

func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}

func formOf(kind, nearest string) string {
	if kind == "range" {
		return "the nearest value within its limits and steps is " + nearest
	}
	return "write it as in " + map[string]string{
		"number": "-12.5", "date": "2031-04-09", "time": "17:30", "datetime-local": "2031-04-09T17:30",
		"month": "2031-04", "week": "2031-W15", "color": "#1a2b3c",
	}[kind]
}

func (f *filling) what() string { return "the text for " + f.e.String() }

func (f *filling) write(ctx context.Context) error {
	switch f.field.Kind {
	case kindPicker:
		var set bool
		f.Sent = f.what()
		if err := f.ask(ctx, f.e, &set, "setValue", f.text, f.e.known); err != nil || set {
			return err
		}
		f.Sent = ""
		return recycledByFocus(f.e)
	case kindLine, kindArea:
		g, watching := f.newGuard(), textWatch(atFocus)
		watching.Known = f.e.known
		var focused bool
		if err := g.arm(ctx, f.e.frame, &focused, "selectText", watching, f.e.object); err != nil {
			return err
		} else if !focused {
			return cannotFocus(f.e)
		}
		return f.insert(ctx, g)
	}

	// An editor keeps its own selection, which only the real chord reaches.
	if err := f.selectAll(ctx); err != nil {
		return err
	}
	if err := f.checkAfterFocus(ctx, f.e); err != nil {
		return err
	}
	if f.text != "" && (f.field.Kind == kindCode || strings.Contains(f.text, "\n")) {
		if f.field.Kind == kindRich && f.field.Value != "" {
			// Slate learns of a selection up to 100 ms late, and would paste beside the old text.
			if err := Sleep(ctx, 120*time.Millisecond); err != nil {
				return err
			}
		}
		var outcome string
		switch err := f.ask(ctx, f.e, &outcome, "paste", f.text); {
		case err != nil:
			return err
		case outcome == "unfocused":
			return cannotFocus(f.e)
		case outcome == "taken":
			f.Sent = f.what()
			return nil
		}
	}
	g, err := f.arm(ctx, f.e, textWatch(atFocus))
	if err != nil {
		return err
	}
	return f.insert(ctx, g)
}

// isSegment reports whether the field is a number that the app draws, such as the day of a date.
func (f *filling) isSegment() bool { return f.field.Kind == kindRich && f.e.Role == "spinbutton" }

func (f *filling) selectAll(ctx context.Context) error {
	var focused bool
	if err := f.ask(ctx, f.e, &focused, "takeFocus"); err != nil {
		return err
	} else if !focused {
		return cannotFocus(f.e)
	}
	sent := f.Sent
	if !f.isSegment() { // where the keys would select the whole date
		if err := f.keys(ctx, "the select-all keys", mod+"+a"); err != nil {
			return err
		}
	}
	if f.Sent = sent; f.field.Kind == kindRich {
		return f.ask(ctx, f.e, nil, "ensureSelected")
	}
	return f.call(ctx, f.e.frame, nil, "nextFrame")
}

// keys presses a chord that must reach the field.
func (f *filling) keys(ctx context.Context, what, chord string) error {
	board, err := f.keyboard(ctx)
	if err != nil {
		return err
	}
	g, err := f.arm(ctx, f.e, keyWatch(atFocus))
	if err != nil {
		return err
	}
	board.modifiers = 0
	return g.confirm(ctx, what, board.named(chord)...)
}

// insert replaces the selection.
func (f *filling) insert(ctx context.Context, g *guard) error {
	inputs := []input{insertion(f.text)}
	if f.text == "" {
		if f.field.Value == "" && f.field.Kind == kindLine && f.field.Type != "number" {
			g.disarm(ctx)
			return nil // Backspace in an empty field often removes the tag before it
		}
		board, err := f.keyboard(ctx)
		if err != nil {
			return err
		}
		board.modifiers = 0
		inputs = board.named("Backspace")
	}
	return g.confirm(ctx, f.what(), inputs...)
}
