package flow

import (
	"fmt"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/internal/command"
	"agent-attach/render"
)

// Report is the result of a workflow, whether or not it failed.
type Report struct {
	Name      string       `json:"name"`
	File      string       `json:"file"`
	Steps     []StepReport `json:"steps"`
	Extracted []Extracted  `json:"extracted,omitempty"`
	Healed    []Healed     `json:"healed,omitempty"`
	Line      int          `json:"line,omitempty"`     // of the step that failed
	Evidence  string       `json:"evidence,omitempty"` // the folder about the failure

	passed   bool
	streamed bool // the steps have been printed
	cases    []testCase
}

// StepReport is one step that ran.
type StepReport struct {
	Line    int
	Step    string
	outcome *command.Outcome
	output  string
}

// testCase is an instruction at the top level, with all that ran in it.
type testCase struct {
	*step
	steps   []StepReport
	err     error
	skipped bool
	length  time.Duration
}

func encode(value any) ([]byte, error) {
	return json.MarshalWithOption(value, json.DisableHTMLEscape())
}

// MarshalJSON gives the step's outcome as the command alone would print it.
func (s StepReport) MarshalJSON() ([]byte, error) {
	return encode(struct {
		Line    int             `json:"line"`
		Step    string          `json:"step"`
		Outcome json.RawMessage `json:"outcome"`
	}{s.Line, s.Step, json.RawMessage(s.outcome.JSON())})
}

// Kind implements command.Result.
func (*Report) Kind() string { return "workflow" }

func (r *Report) String() string {
	var out strings.Builder
	if !r.streamed {
		out.WriteString(outputOf(r.Steps))
	}
	for _, e := range r.Extracted {
		out.WriteString(render.JSON(e.Value) + "\n")
	}
	if !r.passed {
		return out.String() + "✗ " + r.Name + " failed"
	}
	fmt.Fprintf(&out, "✓ %s passed (%s", r.Name, render.Count(len(r.Steps), "step"))
	if len(r.Healed) > 0 {
		fmt.Fprintf(&out, ", %d healed", len(r.Healed))
	}
	return out.String() + ")"
}

func outputOf(steps []StepReport) string {
	var out strings.Builder
	for _, s := range steps {
		out.WriteString(s.output)
	}
	return out.String()
}

// remark is the result of a step that only decided something.
type remark string

func (remark) Kind() string     { return "remark" }
func (r remark) String() string { return "· " + string(r) }

// MarshalJSON makes it an object, as every result is.
func (r remark) MarshalJSON() ([]byte, error) {
	return encode(map[string]string{"summary": string(r)})
}
