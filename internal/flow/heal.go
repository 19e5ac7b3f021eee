package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/intent"
	"agent-attach/refs"
)

// Healed is a step whose locator was gone, and what was done in its place.
type Healed struct {
	Line   int      `json:"line"`
	Before []string `json:"before"` // as lines of a workflow
	After  []string `json:"after"`

	file    string
	summary string
}

// Kind implements command.Result.
func (Healed) Kind() string { return "healed" }

func (h Healed) String() string {
	lines := []string{h.summary, fmt.Sprintf("healed %s:%d; to keep it, change the step:", h.file, h.Line)}
	for _, line := range h.Before {
		lines = append(lines, "- "+line)
	}
	for _, line := range h.After {
		lines = append(lines, "+ "+line)
	}
	return strings.Join(lines, "\n")
}

func foundNothing(result command.Result) bool {
	done, _ := result.(intent.Result)
	return done.Skipped
}

// request says an action in words, with %s for its element. It is "" for what is
// never healed: above all a check, which is there to fail when its element is gone.
func request(run command.Step) string {
	// An option that the words do not say would be lost.
	said := slices.Concat(addressOptions(), answerOptions(), strings.Fields("locator text value secret button submit session timeout diff screenshot-on-failure"))
	for name, values := range run.Values {
		if len(values) > 1 || !slices.Contains(said, name) {
			return ""
		}
	}
	name := run.Command
	if button := strings.ToLower(strings.Join(run.Values["button"], "")); button != "" && button != "left" {
		name = button + " " + name
	}
	words := map[string]string{
		"click": "click %s", "right click": "right-click %s", "dblclick": "double-click %s", "hover": "hover over %s", "focus": "focus %s",
		"check": "check %s", "uncheck": "uncheck %s", "fill": "fill %s with {{text}}", "select": "select {{text}} in %s",
	}[name]
	if submits, _ := command.Truth(strings.Join(run.Values["submit"], "")); submits && words != "" {
		words += ", then press Enter"
	}
	return words
}

func canHeal(s *step, err error) bool { return fault.Is(err, fault.NotFound) && request(s.run) != "" }

// inWords describes the element that a locator used to find: by its name, and as one that had that name.
func inWords(source string) (named, renamed string) {
	locator, _ := refs.ParseLocator(source) // it has been checked
	line := locator.Line
	name, context := cmp.Or(line.Name, line.Hint, line.Value, locator.Text), ""
	if line.In != "" {
		context = " in “" + line.In + "”"
	}
	// intent holds a model to whatever a request quotes or spells out, and the old name is gone.
	former := strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }), " ")
	return strings.TrimSpace("the “"+name+"” "+line.Role) + context, "the " + cmp.Or(line.Role, "element") + context + " that used to be called [" + former + "]"
}

// heal has intent do what a step meant to.
func (r *run) heal(ctx context.Context, s *step, failed *command.Outcome) *command.Outcome {
	values := command.Values{"max-steps": {"3"}}
	for _, name := range answerOptions() {
		if given := s.run.Values[name]; given != nil {
			values[name] = given
		}
	}
	again := *s
	again.secrets = map[string]string{}
	if secret := s.run.Values["secret"]; secret != nil {
		again.secrets["text"], values["secret"] = cmp.Or(s.secrets[secret[0]], r.Getenv(secret[0])), []string{"text"}
	} else if text := slices.Concat(s.run.Values["text"], s.run.Values["value"]); text != nil {
		values["var"] = []string{"text=" + text[0]}
	}
	// A name with the same words needs no model.
	named, renamed := inWords(s.locator())
	base := command.Step{Command: "intent", Values: values}
	plan := with(with(base, "goal", fmt.Sprintf(request(s.run), named)), "provider", "none")
	if r.send(ctx, &again, with(plan, "dry-run", "true")).Err != nil {
		plan = with(base, "goal", fmt.Sprintf(request(s.run), renamed))
	}
	outcome := r.send(ctx, &again, plan)
	done, _ := outcome.Result.(intent.Result)
	if outcome.Err != nil || len(done.Steps) == 0 {
		failure := fault.From(failed.Err)
		failure.Details = append(failure.Details, "it could not be healed: "+cmp.Or(outcome.Err, errors.New("nothing was found to do in its place")).Error())
		for _, step := range done.Steps {
			failure.Details = append(failure.Details, "done while trying: "+step.Summary)
		}
		return failed
	}

	healed := Healed{Line: s.line, file: s.file, summary: done.String(), Before: s.typed.lines(r.Table)}
	for _, performed := range done.Steps {
		now := draftStep(performed, func(string) template {
			return slices.Concat(s.typed.values["text"], s.typed.values["value"], []template{""})[0]
		})
		if healed.After = append(healed.After, now.lines(r.Table)...); performed.Target != "" {
			healed.After = append(healed.After, "  "+now.aim.line())
		}
	}
	r.report.Healed = append(r.report.Healed, healed)
	outcome.Result, outcome.Diff = healed, nil
	return outcome
}
