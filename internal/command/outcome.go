package command

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

// Result is what a command returns. Its JSON fields become those of the output.
type Result interface {
	Kind() string
	// String is the output for people and agents, without a last line break.
	String() string
}

// Outcome is all there is to say about one step, whether or not it failed.
type Outcome struct {
	Result Result `json:"-"`
	Err    error  `json:"-"`
	Line   int    `json:"line,omitempty"` // in a batch
	// Target names the target that was used, if the app has several.
	Target     string        `json:"target,omitempty"`
	Dialogs    []page.Dialog `json:"dialogs,omitempty"`
	Diff       *render.Diff  `json:"diff,omitempty"`
	Errors     []page.Entry  `json:"errors,omitempty"` // uncaught ones, during an action with --diff
	Notes      []string      `json:"notes,omitempty"`
	Screenshot string        `json:"screenshot,omitempty"` // of a failure
	// Screen is the reading in which Diff found an effect.
	Screen *page.Screen `json:"-"`
}

// Data is what goes to standard output.
func (o *Outcome) Data() string {
	var lines []string
	if o.Result != nil {
		text := o.Result.String()
		if o.isSentence() && text != "" && o.Target != "" {
			text += " in " + o.Target
		}
		if _, value := o.Result.(Value); value || text != "" { // an empty value is an empty line
			lines = append(lines, text)
		}
	}
	if o.isAction() {
		lines = append(lines, o.dialogLines()...)
	}
	if o.Diff != nil {
		lines = append(lines, o.Diff.String())
	}
	return terminated(append(lines, o.errorLines()...))
}

func (o *Outcome) errorLines() []string {
	const most = 5
	var lines []string
	for _, entry := range o.Errors {
		if line := "! " + thrown(entry); !slices.Contains(lines, line) {
			if len(lines) == most {
				return append(lines, "! and more; see agent-attach errors")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (o *Outcome) isAction() bool {
	_, acted := o.Result.(Action)
	return acted
}

// isSentence reports whether the result is a line that can name the target itself.
func (o *Outcome) isSentence() bool {
	_, checked := o.Result.(Checked)
	return checked || o.isAction()
}

func (o *Outcome) dialogLines() []string {
	var lines []string
	for _, dialog := range o.Dialogs {
		lines = append(lines, dialog.String())
	}
	return lines
}

// Remarks is what goes to standard error.
func (o *Outcome) Remarks() string {
	var lines []string
	if o.Target != "" && !o.isSentence() && o.Err == nil {
		lines = append(lines, "target: "+o.Target)
	}
	notes := o.Notes
	if !o.isAction() && !fault.Is(o.Err, fault.DialogDismissed) {
		notes = append(o.dialogLines(), notes...)
	}
	for _, note := range notes {
		lines = append(lines, "note: "+oneLine(note))
	}
	// As with diff(1), the changes say it all, unless there is a line to name or something to suggest.
	if _, plain := o.Result.(Difference); o.Err == nil || plain && o.Line == 0 && fault.Is(o.Err, fault.Different) {
		return terminated(lines)
	}
	failure := fault.From(o.Err)
	message := "error: " + oneLine(failure.Message)
	if o.Target != "" {
		message += " (in " + o.Target + ")"
	}
	lines = append(lines, message)
	for _, detail := range failure.Details {
		lines = append(lines, "  "+oneLine(detail))
	}
	if o.Screenshot != "" {
		lines = append(lines, "screenshot: "+o.Screenshot)
	}
	if failure.Hint != "" {
		lines = append(lines, "hint: "+oneLine(failure.Hint))
	}
	return terminated(lines)
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

func terminated(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return render.Plain(strings.Join(lines, "\n")) + "\n"
}

// JSON is the outcome as one object on one line.
func (o *Outcome) JSON() string {
	head := struct {
		OK bool `json:"ok"`
		*fault.Error
		Kind string `json:"kind"`
	}{OK: o.Err == nil}
	if o.Result != nil {
		head.Kind = o.Result.Kind()
	}
	if o.Err != nil {
		head.Error = fault.From(o.Err)
		head.Kind = string(head.Error.Kind)
	}
	var fields [][]byte
	for _, part := range []any{head, cmp.Or[any](o.Result, struct{}{}), o} {
		encoded, err := json.MarshalWithOption(part, json.DisableHTMLEscape())
		if err != nil {
			encoded = fmt.Appendf(nil, `{"unencodable":%q}`, err)
		}
		if inner := encoded[1 : len(encoded)-1]; len(inner) > 0 {
			fields = append(fields, inner)
		}
	}
	return "{" + render.JSON(bytes.Join(fields, []byte(","))) + "}\n"
}

// Action is the result of a command that did something.
type Action struct {
	Summary string        `json:"summary"`
	Element *page.Subject `json:"element,omitempty"`
	// Value is what a field holds afterwards, or what was chosen.
	Value any `json:"value,omitempty"`
}

func did(on *page.Subject, format string, args ...any) Action {
	return Action{Summary: fmt.Sprintf(format, args...), Element: on}
}

// Kind implements Result.
func (Action) Kind() string     { return "action" }
func (a Action) String() string { return "✓ " + a.Summary }

// Value is the result of a command that read something.
type Value struct {
	Value any `json:"value"`
	// Partial says which part the value is, if it is not the whole.
	Partial string `json:"partial,omitempty"`
	Text    string `json:"-"`
}

func valueOf(value any) Value { return Value{Value: value, Text: fmt.Sprint(value)} }

// Kind implements Result.
func (Value) Kind() string     { return "value" }
func (v Value) String() string { return v.Text }
