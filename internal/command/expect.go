package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

func expectCommand() *Command {
	locator := locatorArg()
	locator.Optional = true
	return &Command{
		Name: "expect", Group: GroupTest, Summary: "check an element or a text, retrying until the timeout; exit 1 if it fails",
		Help: "text is the element's whole text, with its letter case but not its spacing. --text looks for whole words in any " +
			"letter case, in the page or in the element. hidden also holds if nothing matches. count is that of get count.",
		Examples: []string{
			`expect 'button "Open"' enabled`, `expect --text "12 files"`, `expect '#status' text "Saved"`, "expect .row count 3",
			"expect --secret PASSWORD label=Password value",
		},
		Args: []Param{
			locator,
			{Name: "condition", Value: "CONDITION", Optional: true, Help: "visible, hidden, enabled, disabled, checked, unchecked, text, value or count",
				Choices: []string{"visible", "hidden", "enabled", "disabled", "checked", "unchecked", "text", "value", "count"}},
			{Name: "wanted", Type: Text, Optional: true, Help: "the text, the value or the count"},
		},
		Options: append([]Param{
			{Name: "text", Type: Text, Value: "TEXT", Help: "the page, or the element, shows these words"},
			{Name: "gone", Type: Switch, Help: "with --text: it does not show them"},
		}, textSources()...),
		Check: checkExpectation, Run: expect,
	}
}

// checkExpectation says whether the arguments of expect go together.
func checkExpectation(c *Command, values Values) error {
	first := func(name string) string { return strings.Join(values[name], "") }
	condition := page.Condition(strings.ToLower(first("condition")))
	compares := condition == page.HasText || condition == page.HasValue || condition == page.HasCount
	wanted, words := len(values["wanted"]) > 0 || len(c.textSourcesIn(values)) > 0, len(values["text"]) > 0
	switch {
	case words && (condition != "" || wanted):
		return c.misuse("expect takes a condition or --text, not both")
	case words && strings.TrimSpace(first("text")) == "":
		return c.misuse("the text to expect is empty")
	case words:
	case isOn(first("gone")):
		return c.misuse("--gone goes with --text; for an element, expect it to be hidden")
	case first("locator") == "" || condition == "":
		return c.misuse("expect needs --text, or a locator and one of: %s", strings.Join(findParam(c.Args, "condition").Choices, ", "))
	case compares && !wanted:
		return c.misuse("expect needs the %s to compare with", condition)
	case !compares && wanted:
		return c.misuse("%s takes nothing after it", condition)
	case condition == page.HasCount:
		return Param{Type: Count}.check(first("wanted"), "the count")
	}
	return nil
}

// Checked is the result of a check, whether or not it passed.
type Checked struct {
	Summary  string        `json:"summary,omitempty"` // if it passed
	Element  *page.Subject `json:"element,omitempty"`
	Expected string        `json:"expected"`
	Actual   string        `json:"actual,omitempty"` // if it failed
}

// Kind implements Result.
func (Checked) Kind() string { return "check" }

// String is empty for a failure, which the error tells.
func (c Checked) String() string {
	if c.Summary == "" {
		return ""
	}
	return "✓ " + c.Summary
}

func expect(ctx context.Context, c *Call) (Result, error) {
	want := page.Expectation{Locator: c.OptionalLocator("locator"), Condition: page.Condition(c.String("condition")), Count: c.Int("wanted")}
	var err error
	if c.Given("text") {
		want.Text.Value, want.Condition = c.String("text"), map[bool]page.Condition{false: page.Shows, true: page.Lacks}[c.Bool("gone")]
	} else if want.Text, err = c.Text(); err != nil {
		return nil, err
	}
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
		verdict, err := v.Page.Expect(ctx, want)
		if err != nil {
			return nil, err
		}
		return v.report(ctx, want, verdict)
	})
}

func (v *Visit) report(ctx context.Context, want page.Expectation, verdict page.Verdict) (Checked, error) {
	subject := "the page"
	if verdict.Subject != nil {
		subject = verdict.Subject.String()
	} else if want.Locator != nil {
		subject = want.Locator.String()
	}
	secret := verdict.Secret || want.Text.Secret
	if secret {
		v.Secrets.Add(want.Text.Value)
	}
	wanted, found := v.Secrets.Scrub(want.Text.Value), ""
	if verdict.Found != nil {
		found = *verdict.Found
	}
	if want.Condition != page.HasValue {
		wanted, found = render.Flatten(wanted), excerpt(want.Condition, found, wanted)
	}
	wanted, found = aroundDifference(wanted, found)
	// A field that was not found may well be a password's.
	if (secret || want.Condition == page.HasValue && verdict.Found == nil) && wanted != "" {
		wanted = refs.Mask
	}

	checked := Checked{Element: verdict.Subject, Expected: string(want.Condition)}
	verb := "is"
	switch want.Condition {
	case page.HasText, page.HasValue:
		verb, checked.Expected = "has", fmt.Sprintf("%s %s", want.Condition, render.Quote(wanted))
	case page.HasCount:
		verb, checked.Expected = "has", fmt.Sprintf("count %d", want.Count)
	case page.Shows:
		verb, checked.Expected = "shows", "the words "+render.Quote(wanted)
	case page.Lacks:
		verb, checked.Expected = "is", "without the words "+render.Quote(wanted)
	}
	if verdict.Met {
		checked.Summary = fmt.Sprintf("%s %s %s", subject, verb, checked.Expected)
		return checked, nil
	}

	switch {
	case verdict.Found == nil:
		checked.Actual = verdict.Actual
	case secret && found != "":
		checked.Actual = "something else, which is not shown because it may be secret"
	case want.Condition == page.Shows && found != "":
		checked.Actual = "not shown; the nearest is " + render.Quote(found)
	case want.Condition == page.Shows:
		checked.Actual = "no text at all"
	case want.Condition == page.Lacks:
		checked.Actual = "still shown, in " + render.Quote(found)
	default:
		checked.Actual = fmt.Sprintf("%s %s", want.Condition, render.Quote(found))
	}
	return checked, v.withCause(ctx, fault.New(fault.Expectation, "after %s, %s is not as expected", v.Timeout(), subject).
		WithDetails("expected: "+checked.Expected, "actual:   "+checked.Actual).
		WithHint("%s", cmp.Or(verdict.Hint, "see what is there with agent-attach snapshot, or allow longer with --timeout")))
}

// excerpt is the part of a text that tells why a condition failed: all of it, or
// for a search the line that has the words or comes nearest to them.
func excerpt(condition page.Condition, text, wanted string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if condition == page.HasText || len(lines) == 0 {
		return render.Flatten(text)
	}
	wanted = strings.ToLower(wanted)
	best, most := "", -1
	for _, line := range lines {
		line = render.Flatten(line)
		// Runs of three letters in common find "11 files changed" for "12 files", in linear time.
		lower, common := strings.ToLower(line), 0
		for i := range min(len(wanted), longestQuote) {
			if strings.Contains(lower, wanted[i:min(i+3, len(wanted))]) {
				common++
			}
		}
		if common > most || common == most && len(line) < len(best) {
			best, most = line, common
		}
	}
	return best
}

// longestQuote is how many characters of a text a failure shows.
const longestQuote = 200

// aroundDifference shortens two texts so that the place where they part is still in both.
func aroundDifference(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	same := 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if skip := same - longestQuote/4; a != b && skip > 0 && max(len(x), len(y)) > longestQuote {
		a, b = "…"+string(x[skip:]), "…"+string(y[skip:])
	}
	return render.Shorten(a, longestQuote), render.Shorten(b, longestQuote)
}
