package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// deed is what the checks need to know of a step that was performed.
type deed struct {
	action
	harm harm
	// backsOut says that it answered a question of the app with no.
	backsOut bool
}

// leftUndone says what shows, whatever the model cites, that the goal is not reached. It is "" if nothing does.
func (l *loop) leftUndone() string {
	asked, _ := splitNegated(l.goal, negations+" keep if unless")
	return cmp.Or(l.alerted, l.objection(), l.harmUndone(), l.textUnentered(), l.unsaved(asked), l.unchosen(asked), l.passedOver(asked), l.unused(asked))
}

// objection names a question or a complaint that the task has brought, and that is still there.
func (l *loop) objection() string {
	brought := map[string]bool{}
	for _, change := range l.news[l.current.target.ID] {
		brought[change.Line] = change.Op == "+"
	}
	isNew := func(n *refs.Node) bool { return brought[render.Unfocused(render.Line(n))] }
	words := refs.Words(l.goal)
	for _, n := range l.current.reachable(func(n *refs.Node) bool { return isDialog(n) || among(n.Role, "alert status") }) {
		switch {
		case isNew(n) && isDialog(n) && isQuestion(n) && !anyAmong(words, "dialog confirmation prompt ask"):
			return "the app is still asking: " + render.Line(n)
		case isComplaint(n) && !anyAmong(words, failureWords) && (isNew(n) || len(n.Filter(isNew)) > 0):
			return "the app reports a failure: " + render.Quote(render.Flatten(textOf(n)))
		}
	}
	return ""
}

// harmUndone sees that a request to delete, send or pay has not had such a step, or that the step was cancelled.
func (l *loop) harmUndone() string {
	var last harm
	cancelled := false
	for _, d := range l.deeds {
		if d.harm != "" {
			last, cancelled = d.harm, false
		} else if d.backsOut && last != "" {
			cancelled = true
		}
	}
	if cancelled && !anyAmong(refs.Words(l.goal), refusals+" escape") {
		return "the step to " + string(last) + " was cancelled"
	}
	// Keys, text and an app's own commands may do anything, and so may a control that we cannot read.
	if !l.opening.english() || l.hasUsed("press type drag") || slices.ContainsFunc(l.deeds, func(d deed) bool {
		return d.command == "fill" && d.value("text") == ""
	}) {
		return ""
	}
	for _, c := range l.clauses {
		if _, demands := c.cut("delete|erase|send|pay|buy"); demands && !c.optional && !c.hedged() {
			h := harmOf([]string{c.phrase[0].word()})
			if !slices.ContainsFunc(l.deeds, func(d deed) bool { return d.harm == h }) && (l.opening.offers(h) || l.current.offers(h)) {
				return "the goal says " + c.phrase[0].word() + ", and no step has done that"
			}
		}
	}
	return ""
}

// textUnentered sees that the matcher took the request for one to enter text, and the steps have entered none.
func (l *loop) textUnentered() string {
	if !l.entersText || len(l.deeds) == 0 || l.hasUsed("fill type select") {
		return ""
	}
	return "the goal has text for a field, and no step has entered any"
}

// hasUsed reports whether a step was one of some commands, or one of the app's own, which could stand in for any.
func (t *task) hasUsed(commands string) bool {
	return slices.ContainsFunc(t.deeds, func(d deed) bool { return among(d.command, commands) || d.isOfApp() })
}

// unsaved names a button such as Save that the goal speaks of, if no step can have used it.
func (l *loop) unsaved(asked string) string {
	if l.hasUsed("press type") {
		return ""
	}
	for _, n := range l.current.reachable(func(n *refs.Node) bool { return n.Role == "button" && !n.Is("disabled") && n.In == "" }) {
		name := strings.ToLower(n.Name)
		clicked := func(done Performed) bool { return slices.Contains(refs.Words(done.Summary), name) }
		if among(name, "save submit send apply") && tokenize(asked).has(name) && !slices.ContainsFunc(l.result.Steps, clicked) {
			return "the goal says " + name + ", and this has not been clicked: " + render.Line(n)
		}
	}
	return ""
}

// unchosen names an option that the goal speaks of along with its list, if that shows another and no step has chosen any.
func (l *loop) unchosen(asked string) string {
	if l.hasUsed("select") {
		return ""
	}
	named := func(n *refs.Node) bool {
		own := keyWords(n.Name)
		return len(own) > 0 && allIn(own, asked)
	}
	for _, list := range l.current.reachable(func(n *refs.Node) bool { return n.Role == "combobox" && named(n) }) {
		options := list.Filter(func(n *refs.Node) bool { return n.Role == "option" && named(n) })
		if len(options) > 0 && !slices.ContainsFunc(options, func(n *refs.Node) bool { return n.Is("selected") }) {
			return "the goal speaks of " + render.Quote(options[0].Name) + ", and that is not chosen: " + render.Line(list)
		}
	}
	return ""
}

// passedOver names a control that the goal spells out, if the steps were all about something else.
func (l *loop) passedOver(asked string) string {
	if len(l.result.Steps) == 0 || slices.ContainsFunc(l.result.Steps, func(done Performed) bool {
		return isAbout(done.Summary, asked) || done.Step.Values["locator"] == nil
	}) || slices.ContainsFunc(l.news[l.current.target.ID], func(c render.Change) bool { return isAbout(c.Line, asked) }) {
		return ""
	}
	for _, n := range l.current.reachable(operable) {
		if own := keyWords(n.Name); len(own) > 1 && allIn(own, asked) {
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
	spelled := l.matcher.wantedOf(tokenize(l.vars.placeholder.ReplaceAllString(asked, ""))).literals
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
