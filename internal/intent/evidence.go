package intent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// checkDone holds a model's claim of success against the screen.
func (l *loop) checkDone(ctx context.Context, p planned) error {
	s, err := look(ctx, l.call, l.current.place(), nil)
	if err != nil {
		return err
	}
	l.news[s.target.ID] = append(l.news[s.target.ID], realChanges(l.changes(l.current, s))...)
	l.current = s
	if left := l.leftUndone(); left != "" {
		return setback{fmt.Errorf("done: not yet, %s", left)}
	}
	plain := func(text string) string { return " " + strings.Join(refs.Words(l.vars.conceal(text)), " ") + " " }
	cited := plain(p.Text)
	if strings.TrimSpace(cited) == "" {
		cited = plain(p.Ref)
	}
	if strings.TrimSpace(cited) == "" {
		return setback{errors.New("done: text is empty; it must be the screen line that proves it")}
	}
	cites := func(line string) bool { return strings.Contains(plain(line), cited) }
	if l.result.Evidence = l.changeThat(cites); l.result.Evidence != "" {
		return finished{}
	}
	shown := s.reachable(func(n *refs.Node) bool { return cites(render.Line(n)) })
	if len(shown) == 0 {
		return setback{fmt.Errorf("%s: that is not on the screen", p)}
	}
	if at := slices.IndexFunc(shown, l.wasSoAlready); at >= 0 {
		l.result.Evidence = render.Line(shown[at])
		return finished{}
	}
	return setback{fmt.Errorf("%s: that was there before, and does not show that the goal is reached", p)}
}

// changeThat finds a line that the task has brought or taken away, and that still is so.
func (l *loop) changeThat(cites func(line string) bool) string {
	if len(l.result.Steps) == 0 {
		return "" // the app changed by itself
	}
	present := map[string]bool{}
	for _, line := range l.current.lines() {
		present[render.Unfocused(line)] = true
	}
	gone := ""
	for _, change := range slices.Concat(l.news[l.current.target.ID], l.news[closedWindows]) {
		switch {
		case !cites(change.Line):
		case change.Op == "+" && present[change.Line]:
			return change.Line
		case change.Op == "-" && !present[change.Line]:
			gone = cmp.Or(gone, "gone: "+change.Line)
		}
	}
	return gone
}

// wasSoAlready reports whether an unchanged line can be evidence. That takes a
// task with nothing to change, and a state that the goal speaks of: a button
// that was always there proves nothing.
func (l *loop) wasSoAlready(n *refs.Node) bool {
	goal, _ := l.vars.fill(l.goal)
	expectsChange := slices.ContainsFunc(l.result.Steps, func(done Performed) bool {
		return !among(done.Step.Command, "scroll wait hover check uncheck select fill")
	})
	if l.call.Given("schema") {
		return !expectsChange // the goal may be only to read
	}
	hasState := n.Value != "" || isCheckable(n) || slices.ContainsFunc([]string{"selected", "expanded", "pressed"}, n.Is)
	isNotice := isDialog(n) || among(n.Role, "heading status alert") || len(l.result.Steps) > 0 && !n.Operable
	return !expectsChange && (hasState || isNotice) && isAbout(textOf(n), goal) && (n.Value == "" || isAbout(n.Value, goal))
}
