package intent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// control takes a step that is about the task rather than for the app.
func (l *loop) control(ctx context.Context, p planned, others []*screen) error {
	switch p.Action {
	case "done":
		return l.checkDone(ctx, p)
	case "fail":
		return notMet("the model gave up: %s", render.Quote(render.Shorten(p.Text, 300))).WithHint("see what is there: agent-attach observe")
	case "absent":
		if !l.isOptional() {
			return notMet("the model did not find what the request is about").WithHint("see what is there: agent-attach observe")
		}
		// What is absent excuses only its own clause.
		needed := slices.IndexFunc(l.clauses, func(c clause) bool { return !c.optional })
		if needed >= 0 && (len(l.result.Steps) == 0 || !l.clauses[len(l.clauses)-1].optional || l.leftUndone() != "") {
			return setback{errors.New("absent: go on with the rest of the goal, and end with done")}
		}
		l.result.Skipped = len(l.result.Steps) == 0
		return finished{}
	case "ask":
		return l.askUser(ctx, p)
	}
	attempt := p.String() + l.current.target.ID + fmt.Sprint(len(l.result.Steps))
	if l.tried[attempt] {
		return setback{fmt.Errorf("%s: going in circles, this was already tried", p)}
	}
	if l.tried[attempt] = true; p.Action == "find" {
		if len(l.related(p.Text, l.current, func(*refs.Node) bool { return true })) == 0 {
			return setback{fmt.Errorf("%s: no line has those words", p)}
		}
		l.sought, l.history = p.Text, append(l.history, "looked for: "+render.Quote(p.Text))
		return nil
	}
	at := slices.IndexFunc(others, func(s *screen) bool { return strings.EqualFold(s.target.Name, strings.TrimSpace(p.Text)) })
	if at < 0 {
		return setback{fmt.Errorf("%s: there is no such other window", p)}
	}
	l.current, l.fresh, l.changed = others[at], nil, ""
	l.history = append(l.history, "now in the window "+others[at].target.Name)
	return nil
}

func (t *task) isOptional() bool {
	return slices.ContainsFunc(t.clauses, func(c clause) bool { return c.optional })
}

func (l *loop) askUser(ctx context.Context, p planned) error {
	var options []option
	for ref := range strings.FieldsSeq(strings.ReplaceAll(p.Ref, ",", " ")) {
		if n, err := l.current.element(ref); err == nil {
			options = append(options, option{l.current, n, render.Line(n)})
		}
	}
	if len(options) < 2 {
		return setback{errors.New("ask: it needs at least two refs that are on the screen")}
	}
	at, err := l.choose(ctx, "the request is ambiguous: "+render.Quote(render.Shorten(p.Text, 200)), options)
	if err == nil {
		l.on, l.history = options[at].node, append(l.history, "the user chose: "+l.brief(options[at].line))
	}
	return err
}
