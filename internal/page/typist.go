package page

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"
)

// typist sends text key by key. Unless the keys may go anywhere, a guard stops them if the app takes the focus away.
type typist struct {
	*Page
	Typing
	field *element // nil after a key that may have moved the focus by right
	begun bool
}

func (t *typist) enter(ctx context.Context, text string) error {
	if t.Insert && text != "" {
		g, err := t.armAtFocus(ctx, textWatch(anywhere))
		if err != nil {
			return err
		}
		return g.confirm(ctx, "the text", insertion(text))
	}
	for what := "the start of the text"; text != ""; what = "the text" {
		part := t.nextPart(text)
		if err := t.press(ctx, what, part); err != nil {
			return err
		}
		text = text[len(part):]
	}
	return nil
}

// nextPart is as much of the text as one guard can watch, which lives for some
// seconds only. The first key, a tab and a line break are confirmed alone.
func (t *typist) nextPart(text string) string {
	const longest, slowestKey = 4 * time.Second, 50 * time.Millisecond
	var takes time.Duration
	for i := range text {
		if i > 0 && (!t.begun || movesFocus(text) || movesFocus(text[i:]) || takes > longest) {
			return text[:i]
		}
		takes += t.Delay + slowestKey
	}
	return text
}

func movesFocus(text string) bool {
	return strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\n")
}

// press types some characters under one guard.
func (t *typist) press(ctx context.Context, what, text string) error {
	board, err := t.keyboard(ctx)
	if err == nil && t.begun {
		err = Sleep(ctx, t.Delay)
	}
	if err != nil {
		return err
	}
	g, err := t.guardFor(ctx, text)
	if t.begun = true; movesFocus(text) {
		t.field = nil
	}
	for i, r := range text {
		inputs := []input{insertion(string(r))}
		if k, _ := characterKey(r); k.code != "" {
			inputs = board.chord(Chord{key: k})
		}
		switch {
		case err != nil:
			return err
		case i+utf8.RuneLen(r) >= len(text):
			return g.confirm(ctx, what, inputs...)
		}
		// One at a time, as the app may move the focus between keys.
		if err = waitAll(ctx, t.send(ctx, inputs...)); err == nil {
			err = Sleep(ctx, t.Delay)
		}
	}
	return err
}

func (t *typist) guardFor(ctx context.Context, text string) (_ *guard, err error) {
	watching := textWatch(anywhere)
	if movesFocus(text) {
		watching = keyWatch(anywhere) // which has its verdict before the key can close the page
	}
	if t.Anywhere {
		return t.armAtFocus(ctx, watching)
	}
	if t.field == nil {
		if t.field, err = t.followFocus(ctx); err != nil {
			return nil, err
		}
	}
	if watching.Where = whileTyping; utf8.RuneCountInString(text) > 1 {
		watching.Last = "" // it lasts until it is disarmed
	}
	return t.arm(ctx, t.field, watching)
}
