package page

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
)

// verify reads the field back until it holds the text. It never writes again:
// an editor that commits late would then have the text twice.
func (f *filling) verify(ctx context.Context) (value string, err error) {
	again := finder{Page: f.Page, locator: f.locator, reading: true, quiet: true}
	err = f.readBack(ctx, func() error {
		err := f.ask(ctx, f.e, &f.field, "inspectAnswered")
		if cdp.Gone(err) || err == nil && !f.field.Connected {
			var e *element
			if e, err = again.one(ctx); err == nil {
				err = f.inspect(ctx, e)
			}
			if err != nil {
				return NotYet(fault.New(fault.NotConfirmed, "%s was delivered, but then the field went away, so it could not be read back", f.what()).
					WithHint("agent-attach diff snapshot"))
			}
			_, err = f.protect(ctx, f.e, f.field, Text{Value: f.text, Secret: f.secret})
		}
		if err == nil {
			value, err = f.contents(ctx)
		}
		if err == nil && !f.holds(value) {
			return NotYet(f.mismatch(value))
		}
		return err
	})
	if err == nil && f.field.Kind == kindCode && f.text != "" {
		err = f.deselect(ctx)
	}
	return value, err
}

// contents reads all that the field holds.
func (f *filling) contents(ctx context.Context) (string, error) {
	switch kind := f.field.Kind; {
	case kind == kindCode && f.text != "":
		return f.copyAll(ctx)
	case kind == kindCode || kind == kindRich && !f.holds(f.field.Value):
		if err := f.identify(ctx, f.e); err != nil {
			return "", err
		}
		dom, err := f.read(ctx)
		if err != nil {
			return "", err
		}
		if e := dom.Element(f.e.key); e != nil {
			return dom.Contents(e), nil
		}
	}
	return f.field.Value, nil
}

// copyAll reads the whole of a code editor, which draws only the lines in view.
func (f *filling) copyAll(ctx context.Context) (string, error) {
	var text string
	err := f.selectAll(ctx)
	if err == nil {
		err = f.ask(ctx, f.e, &text, "copied")
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

// deselect keeps the next key from replacing everything.
func (f *filling) deselect(ctx context.Context) error {
	return f.keys(ctx, "the key that ends the selection", "ArrowRight")
}

func (f *filling) holds(value string) bool {
	switch f.field.Kind {
	case kindLine:
		return value == f.text || f.field.Type == "number" && sameNumber(value, f.text) ||
			f.field.Type == "email" && value == strings.TrimSpace(f.text) || !f.secret && formats(value, f.text)
	case kindRich: // browsers keep spaces by making them non-breaking, and add a last line break
		plain := func(text string) string { return strings.Trim(strings.ReplaceAll(text, "\u00a0", " "), "\n") }
		return plain(value) == plain(f.text) || f.isSegment() && sameNumber(value, f.text)
	}
	return value == f.text
}

// formats reports whether value is text as an input mask would write it: in
// another letter case or with other separators, but with nothing lost.
func formats(value, text string) bool {
	if amount := strings.Trim(value, "$€£¥% "); strings.Contains(amount, ".") && sameNumber(strings.ReplaceAll(amount, ",", ""), text) {
		return true
	}
	// A mask for cents makes 1.00 of 100, which has every digit and is another amount.
	if point := strings.LastIndexAny(value, ".,"); point >= 0 && sameNumber(text, text) && !strings.ContainsAny(text, ".,") &&
		strings.Count(value, value[point:point+1]) == 1 && len(significant(value[point:])) < 3 {
		return false
	}
	rest := []rune(strings.ToLower(value))
	separator := func(r rune) bool { return strings.ContainsRune(" -()/", r) }
	for i, r := range strings.ToLower(text) {
		for len(rest) > 0 && rest[0] != r && !isSignificant(rest[0]) && (i > 0 || rest[0] != '-') {
			if rest = rest[1:]; separator(r) && i > 0 {
				r = 0 // another separator has taken its place
				break
			}
		}
		switch {
		case r == 0:
		case len(rest) > 0 && rest[0] == r:
			rest = rest[1:]
		default:
			return false
		}
	}
	return text != "" && !strings.ContainsFunc(string(rest), isSignificant) || text == "" && strings.Trim(value, " -()/_.") == ""
}

func isSignificant(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// significant is the letters and digits of a text, in lower case.
func significant(text string) string {
	return strings.Map(func(r rune) rune {
		if isSignificant(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (f *filling) mismatch(value string) error {
	where := ""
	if have, want := strings.Split(value, "\n"), strings.Split(f.text, "\n"); len(want) > 1 && !f.secret {
		line := 0
		for line < min(len(have), len(want))-1 && have[line] == want[line] {
			line++
		}
		where, value = fmt.Sprintf("%d lines for the %d given, and in line %d ", len(have), len(want), line+1), have[line]
	}
	return fault.New(fault.NotConfirmed, "%s was delivered, but the field now holds %s%s", f.what(), where, f.shown(value, f.secret)).
		WithHint("the app limits or rewrites this field; if it needs real keys, use focus and type")
}
