package intent

import (
	"context"
	"slices"
	"strings"

	"agent-attach/refs"
	"agent-attach/render"
)

// confirm stops an action that deletes, sends or pays unasked, unless the user agrees to it.
func (t *task) confirm(ctx context.Context, a action, s *screen) error {
	at := stakeOf(a, s)
	if at.harm == "" || t.call.Bool("yes") || t.isAsked(at, s) {
		return nil
	}
	step := t.vars.hideSecrets(a.String())
	if t.call.Ask != nil {
		answer, err := t.call.Ask(ctx, "The next step may "+at.harm+" something that you did not ask for:\n  "+step+"\nGo ahead? [y/N] ")
		if err != nil || among(strings.ToLower(answer), "y yes") {
			return err
		}
	}
	failure := notMet("the next step may %s something that the request did not ask for", at.harm).WithDetails(step)
	if at.node != nil && a.nodes["locator"] == nil {
		failure = failure.WithDetails("on " + render.Line(at.node))
	}
	return failure.WithHint("say so in the request, or allow it with --yes")
}

// isAsked reports whether the request asks for this harm, to this thing.
func (t *task) isAsked(at stake, s *screen) bool {
	goal, _ := t.vars.fill(t.goal)
	asked, ruledOut := splitNegated(goal, negations+" keep")
	words := refs.Words(asked)
	kind := harms()[slices.IndexFunc(harms(), func(harm [2]string) bool { return harm[0] == at.harm })][1]
	also := map[string]string{"delete": " clear rid drop empty", "send": " run execute tell ask"}[at.harm]
	if !anyAmong(words, kind+also) {
		return false
	}
	const general = "file item row permanently now selected ok yes confirm continue cancel you sure are do want"
	subject := slices.DeleteFunc(keyWords(at.subject), func(word string) bool { return among(word, kind+" "+general) })
	names := func(text string) bool {
		// A name such as "a.txt" has to be the same name, not just share its ending.
		if literals := newMatcher(t.vars).wantedOf(tokenize(text)).literals; len(literals) > 0 && strings.Contains(strings.Trim(at.subject, ". "), ".") {
			return slices.ContainsFunc(literals, func(literal string) bool { return hasLiteral(at.subject, literal) })
		}
		given := refs.Words(text)
		return slices.ContainsFunc(subject, func(word string) bool { return slices.Contains(refs.Place([]string{word}, given).Placed, true) })
	}
	if t.on != nil && (at.node == t.meantOn(s) || names(says(t.on)+" "+t.on.In)) {
		return true
	}
	return !names(ruledOut) && (len(subject) == 0 || names(asked) || anyAmong(words, "all every each everything"))
}

// isRuledOut reports whether the request says not to use a control, as "without saving" does of "Save".
func (t *task) isRuledOut(a action) bool {
	n := a.nodes["locator"]
	if n == nil || !among(a.command, "click dblclick") || isCheckable(n) {
		return false
	}
	asked, ruledOut := splitNegated(t.goal, negations)
	has := func(text string) bool {
		words, own := refs.Words(text), refs.Words(n.Name)
		return len(own) > 0 && !slices.ContainsFunc(own, func(word string) bool {
			return !refs.Place([]string{word}, words).Placed[0] && !slices.Contains(words, strings.TrimSuffix(word, "e")+"ing")
		})
	}
	return has(ruledOut) && !has(asked) && !anyAmong(refs.Words(n.Name), negations+" don keep")
}
