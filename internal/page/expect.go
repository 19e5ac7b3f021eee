package page

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// Condition is what can be expected of an element.
type Condition string

// The conditions. The last two also hold for the whole page.
const (
	Visible   Condition = "visible"
	Hidden    Condition = "hidden"
	Enabled   Condition = "enabled"
	Disabled  Condition = "disabled"
	Checked   Condition = "checked"
	Unchecked Condition = "unchecked"
	HasText   Condition = "text"
	HasValue  Condition = "value"
	HasCount  Condition = "count"
	Shows     Condition = "shows"
	Lacks     Condition = "lacks"
)

// Expectation is what a page should come to show.
type Expectation struct {
	Locator   *refs.Locator // nil for the whole page
	Condition Condition
	Text      Text
	Count     int
}

// Verdict is what the last look at an expectation found.
type Verdict struct {
	Met bool
	// Actual says how things stand, unless that is just the text in Found.
	Actual string
	// Found is the text or the value that was compared, with secrets masked.
	Found *string
	// Secret says that the field is one whose value must not be printed.
	Secret  bool
	Subject *Subject
	Hint    string
}

// Expect looks until an expectation is met or the time is up. That it is not met is no error.
func (p *Page) Expect(ctx context.Context, want Expectation) (verdict Verdict, err error) {
	unmet := errors.New("the expectation is not met")
	f := &finder{Page: p, reading: true}
	err = p.retry(ctx, func() error {
		now, err := f.judge(ctx, want)
		switch _, passing := errors.AsType[notYet](err); {
		case fault.Is(err, fault.Ambiguous): // a list may be on its way from several rows to one
			return NotYet(err)
		case passing && fault.Is(err, fault.NotFound, fault.NotActionable):
			now = Verdict{Actual: err.Error(), Hint: fault.From(err).Hint}
		case err != nil:
			return err
		}
		if verdict = now; !verdict.Met {
			return NotYet(unmet)
		}
		return nil
	})
	if errors.Is(err, unmet) {
		err = nil
	}
	return verdict, err
}

func (f *finder) judge(ctx context.Context, want Expectation) (Verdict, error) {
	if want.Locator == nil {
		if want.Condition == Shows && f.plainlyShows(ctx, want.Text.Value) {
			return Verdict{Met: true}, nil
		}
		dom, err := f.read(ctx)
		if err != nil {
			return Verdict{}, err
		}
		return Verdict{Met: want.metBy(dom.Contents(dom.Root)), Found: new(dom.Text(dom.Root))}, nil
	}
	if f.locator = *want.Locator; want.Condition == Visible || want.Condition == Hidden || want.Condition == HasCount {
		return f.judgeCount(ctx, want)
	}
	e, err := f.one(ctx)
	if err != nil {
		return Verdict{}, err
	}
	judge := f.judgeState
	switch want.Condition {
	case HasText, Shows, Lacks:
		judge = f.judgeText
	case HasValue:
		judge = f.judgeValue
	}
	verdict, err := judge(ctx, e, want)
	verdict.Subject = &e.Subject
	return verdict, err
}

func (f *finder) judgeCount(ctx context.Context, want Expectation) (Verdict, error) {
	total, visible, err := f.count(ctx, f.locator, want.Condition == HasCount)
	switch {
	case want.Condition == HasCount && total != visible:
		return Verdict{Met: total == want.Count, Actual: fmt.Sprintf("count %d, of which %d visible", total, visible)}, err
	case want.Condition == HasCount:
		return Verdict{Met: total == want.Count, Actual: fmt.Sprintf("count %d", total)}, err
	case visible > 0:
		return Verdict{Met: want.Condition == Visible, Actual: string(Visible)}, err
	case total > 0:
		return Verdict{Met: want.Condition == Hidden, Actual: string(Hidden)}, err
	}
	missing := fault.From(f.missing())
	return Verdict{Met: want.Condition == Hidden, Actual: missing.Message, Hint: missing.Hint}, err
}

func (p *Page) judgeState(ctx context.Context, e *element, want Expectation) (Verdict, error) {
	states, err := p.statesOf(ctx, e)
	actual := map[bool]Condition{true: Enabled, false: Disabled}[states.Enabled]
	if want.Condition == Checked || want.Condition == Unchecked {
		actual = map[string]Condition{
			"true": Checked, "false": Unchecked, "mixed": "partly checked", "": "not a checkbox, a radio button or a switch",
		}[states.Checked]
	}
	return Verdict{Met: actual == want.Condition, Actual: string(actual)}, err
}

func (p *Page) judgeText(ctx context.Context, e *element, want Expectation) (Verdict, error) {
	reading, err := p.textOf(ctx, e)
	text := reading.Text
	if err == nil && strings.Contains(text, refs.Mask) {
		text, err = p.unmasked(ctx, e)
	}
	verdict := Verdict{Met: want.metBy(text), Found: &reading.Text, Secret: reading.Text == refs.Mask && text != refs.Mask}
	// What has not been drawn cannot be vouched for, either way.
	if reading.Partial != "" && want.Condition != Shows {
		return Verdict{Actual: "not known, since the app has drawn only " + reading.Partial, Hint: "--text checks what has been drawn"}, err
	}
	if want.Condition == HasText && !verdict.Met && hasPhrase(text, want.Text.Value) {
		verdict.Hint = "text compares the whole text, with its letter case; --text looks for a part"
	}
	return verdict, err
}

func (p *Page) judgeValue(ctx context.Context, e *element, want Expectation) (Verdict, error) {
	f := filling{Page: p}
	shown, err := f.value(ctx, e, false)
	value := shown
	switch kind := f.field.Kind; {
	case err != nil:
	case kind == kindSelect && !want.metBy(shown): // a snapshot has the option's label for its value
		value, err = p.unmasked(ctx, f.e)
	case !strings.Contains(shown, refs.Mask):
	case kind == kindRich || kind == kindCode || kind == kindTerminal:
		value, err = p.unmasked(ctx, f.e)
	default:
		value = f.field.Value
	}
	return Verdict{Met: want.metBy(value), Found: &shown, Secret: f.secret}, err
}

// unmasked reads an element's text with its secrets, to compare it and never to print it.
func (p *Page) unmasked(ctx context.Context, e *element) (string, error) {
	if err := p.identify(ctx, e); err != nil {
		return "", err
	}
	dom, err := p.read(ctx)
	if err != nil {
		return "", err
	}
	captured := dom.Element(e.key)
	if captured == nil {
		return "", NotYet(notVisible(e))
	}
	return dom.Contents(captured), nil
}

func (want Expectation) metBy(text string) bool {
	wanted := want.Text.Value
	switch want.Condition {
	case HasText:
		return render.Flatten(text) == render.Flatten(wanted)
	case HasValue:
		// Fields hold no carriage returns, and a file's last line break is rarely meant.
		wanted = strings.ReplaceAll(wanted, "\r\n", "\n")
		return text == wanted || want.Text.Piped && text == strings.TrimSuffix(wanted, "\n")
	default:
		return hasPhrase(text, wanted) == (want.Condition == Shows)
	}
}
