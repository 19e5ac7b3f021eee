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
	present := map[string]bool{}
	for _, line := range l.current.lines() {
		present[unfocused(line)] = true
	}
	for _, op := range []string{"+", "-"} {
		for _, change := range slices.Concat(l.news[l.current.target.ID], l.news[""]) {
			if change.Op == op && cites(change.Line) && present[change.Line] == (op == "+") && len(l.result.Steps) > 0 {
				return map[string]string{"-": "gone: "}[op] + change.Line
			}
		}
	}
	return ""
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

// leftUndone says what shows, whatever the model cites, that the goal is not reached. It is "" if nothing does.
func (l *loop) leftUndone() string {
	for _, n := range l.current.dialogs() {
		isNew := slices.ContainsFunc(l.news[l.current.target.ID], func(c render.Change) bool { return c.Op == "+" && c.Line == unfocused(render.Line(n)) })
		if isNew && isQuestion(n) && !anyAmong(refs.Words(l.goal), "dialog confirmation prompt ask") {
			return "the app is still asking: " + render.Line(n)
		}
	}
	asked, _ := splitNegated(l.goal, negations+" keep if unless")
	pressed := slices.ContainsFunc(l.result.Steps, func(done Performed) bool {
		return among(done.Step.Command, "press type") || !among(done.Step.Command, inputActions)
	})
	for _, n := range l.current.reachable(func(n *refs.Node) bool { return n.Role == "button" && !n.Is("disabled") && n.In == "" }) {
		name := strings.ToLower(n.Name)
		clicked := slices.ContainsFunc(l.result.Steps, func(done Performed) bool { return slices.Contains(refs.Words(done.Summary), name) })
		if among(name, "save submit send apply") && tokenize(asked).has(name) && !clicked && !pressed {
			return "the goal says " + name + ", and this has not been clicked: " + render.Line(n)
		}
	}
	return cmp.Or(l.passedOver(asked), l.unused(asked))
}

// passedOver names a control that the goal spells out, if the steps were all about something else.
func (l *loop) passedOver(asked string) string {
	if len(l.result.Steps) == 0 || slices.ContainsFunc(l.result.Steps, func(done Performed) bool {
		return isAbout(done.Summary, asked) || done.Step.Values["locator"] == nil
	}) || slices.ContainsFunc(l.news[l.current.target.ID], func(c render.Change) bool { return isAbout(c.Line, asked) }) {
		return ""
	}
	for _, n := range l.current.reachable(operable) {
		if own := keyWords(n.Name); len(own) > 1 && !slices.Contains(refs.Place(own, refs.Words(asked)).Placed, false) {
			return "the goal speaks of this, and no step has: " + render.Line(n)
		}
	}
	return ""
}

// unused names something that the goal spells out, such as a path or a text in quotes, and that has played no part.
func (l *loop) unused(asked string) string {
	used := strings.Join(l.current.lines(), "\n")
	for _, done := range l.result.Steps {
		used += "\n" + done.Summary + fmt.Sprint(" ", done.Step.Values)
	}
	used, _ = l.vars.fill(used)
	spelled := newMatcher(l.vars).wantedOf(tokenize(l.vars.placeholder.ReplaceAllString(asked, ""))).literals
	spelled = slices.DeleteFunc(spelled, func(word string) bool { return among(word, "e.g i.e and/or") || !strings.ContainsAny(word, "./@") })
	for _, t := range tokenize(l.goal) {
		if (t.quoted || l.vars.placeholder.MatchString(t.text)) && strings.Contains(asked, t.text) {
			spelled = append(spelled, strings.TrimRight(t.text, ".,;:"))
		}
	}
	for _, text := range spelled {
		if filled, _ := l.vars.fill(text); !strings.Contains(strings.ToLower(used), strings.ToLower(filled)) {
			return "no step has used " + render.Quote(text)
		}
	}
	return ""
}
