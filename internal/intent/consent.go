package intent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"agent-attach/refs"
	"agent-attach/render"
)

// confirm stops an action that deletes, sends or pays unasked, unless the user agrees to it.
func (t *task) confirm(ctx context.Context, a action, s *screen) error {
	at := t.stakeOf(a, s)
	// A control that stands alone needs no judging if the request names it.
	if t.call.Bool("yes") || at.unread && at.subject == at.label && t.isAsked(at, s) {
		return nil
	}
	if at.unread {
		if err := t.judge(ctx, at); err != nil {
			return err
		}
		at = t.stakeOf(a, s)
	}
	if at.harm == "" || t.isAsked(at, s) {
		return nil
	}
	step := t.vars.hideSecrets(a.String())
	if t.call.Ask != nil {
		answer, err := t.call.Ask(ctx, "The next step may "+string(at.harm)+" something that you did not ask for:\n  "+step+"\nGo ahead? [y/N] ")
		if err != nil || among(strings.ToLower(answer), "y yes") {
			return err
		}
	}
	failure := notMet("the next step may %s something that the request did not ask for", at.harm).WithDetails(step)
	if at.node != nil && a.nodes["locator"] == nil {
		failure = failure.WithDetails("on " + t.vars.hideSecrets(render.Line(at.node)))
	}
	return failure.WithHint("say so in the request, or allow it with --yes")
}

// stakeOf is the screen's, with what a model has said of a label that we cannot read.
func (t *task) stakeOf(a action, s *screen) stake {
	at := s.stakeOf(a)
	if h, judged := t.judged[at.key()]; judged && at.unread {
		at.harm, at.unread = h, false
	}
	return at
}

const judgePrompt = `Say what using a control of a desktop app does. Its label may be in any language. Answer with JSON only: {"english":"the label in English","effect":"..."}
effect is "delete" if it deletes, removes, discards or overwrites something, "send" if it sends, submits, shares or publishes,
"pay" if it pays, orders or subscribes, "none" if it does none of these, and "unknown" if you cannot tell.
` + dataRule

// judge asks the model what a label means. The question has neither the goal nor the
// rest of the screen, which may be what led the plan astray. No clear answer means harm.
func (t *task) judge(ctx context.Context, at stake) error {
	key := at.key()
	if t.judged[key] = unknownHarm; at.label == "" {
		return nil
	}
	data := "label: " + t.brief(render.Quote(at.label)) + "\n"
	if at.node != nil && around(at.node, isDialog) != nil {
		data += "in the dialog: " + render.Quote(render.Shorten(t.vars.conceal(textOf(around(at.node, isDialog))), 500)) + "\n"
	}
	answer, err := t.ask(ctx, question{
		system: judgePrompt, user: asData(data), strict: true,
		schema: json.RawMessage(`{"type":"object","properties":{"english":{"type":"string"},"effect":{"type":"string","enum":["delete","send","pay","none","unknown"]}},` +
			`"required":["english","effect"],"additionalProperties":false}`),
	})
	var reply struct {
		English string
		Effect  harm
	}
	switch {
	case err != nil || decodeAnswer(answer, &reply) != nil:
	case slices.Contains(harms(), reply.Effect):
		t.judged[key] = reply.Effect
	case reply.Effect == "none":
		t.judged[key] = harmOf(refs.Words(reply.English)) // a small model translates better than it judges
	}
	return err
}

// isAsked reports whether the request asks for this harm, to this thing.
func (t *task) isAsked(at stake, s *screen) bool {
	goal, _ := t.vars.fill(t.goal)
	asked, ruledOut := splitNegated(goal, negations+" keep")
	words, own := refs.Words(asked), refs.Words(at.label)
	if slices.Contains(words, "by") || mentions(asked, "in order to") {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "order" })
	}
	named := harmOf(own) == "" && mentions(asked, at.label) && !anyAmong(own, agreements)
	// The app's question about a step that was allowed is part of that step.
	followsUp := at.harm != "" && at.node != nil && around(at.node, isDialog) != nil && len(t.deeds) > 0 && t.deeds[len(t.deeds)-1].harm == at.harm
	firmly := named || followsUp || anyAmong(words, at.harm.words()) || at.harm == deleting && slices.Contains(words, "rid") ||
		at.harm == sending && anyAmong(words, "run execute tell ask") && (len(own) == 0 || anyAmong(own, "send submit"))
	// "Clear the filter" is no licence for any Delete, so these verbs count only if the thing is named.
	loosely := at.harm == deleting && anyAmong(words, "clear drop empty")
	if !firmly && !loosely {
		return at.harm == unknownHarm && at.node != nil && at.node == t.meantOn(s)
	}

	const general = "file item row permanently now selected cancel you sure are do want " + agreements
	subject := slices.DeleteFunc(keyWords(at.subject), func(word string) bool {
		return among(word, at.harm.words()+" "+general) || (named || len(own) == 1) && slices.Contains(own, word)
	})
	names := func(text string) bool {
		// A name such as "a.txt" has to be the same name, not just share its ending.
		if literals := t.matcher.wantedOf(tokenize(text)).literals; len(literals) > 0 && strings.Contains(strings.Trim(at.subject, ". "), ".") {
			return slices.ContainsFunc(literals, func(literal string) bool { return hasLiteral(at.subject, literal) })
		}
		return shared(subject, refs.Words(text)) > 0
	}
	switch {
	case t.on != nil && (at.node == t.meantOn(s) || names(says(t.on)+" "+t.on.In)):
		return true
	case names(ruledOut):
		return false
	case firmly && (len(subject) == 0 || anyAmong(words, "all every each everything")):
		return true
	}
	return names(asked) && !meansAnotherRow(words, at.node, s)
}

// meansAnotherRow reports whether a request that shares words with a control's row
// fits another better: "invoice 12" is not "Invoice 13", nor "Bob Smith" "Ada Smith".
func meansAnotherRow(asked []string, n *refs.Node, s *screen) bool {
	if n == nil || around(n, isRow) == nil {
		return false
	}
	own := refs.Words(n.Context.Label)
	if shared(own, asked) == len(own) {
		return false
	}
	numbers := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.ContainsFunc(word, unicode.IsNumber) })
	}
	if len(numbers(own)) > 0 && len(numbers(asked)) > 0 && shared(numbers(own), asked) == 0 {
		return true
	}
	return len(s.reachable(func(twin *refs.Node) bool {
		return says(twin) == says(n) && shared(refs.Words(twin.Context.Label), asked) > shared(own, asked)
	})) > 0
}

// isRuledOut reports whether the request says not to use a control, as "without saving" does of "Save".
func (t *task) isRuledOut(a action) bool {
	n := a.nodes["locator"]
	if n == nil || !among(a.command, "click dblclick") || isCheckable(n) {
		return false
	}
	asked, ruledOut := splitNegated(t.goal, negations)
	own := refs.Words(n.Name)
	has := func(text string) bool {
		words := refs.Words(text)
		return len(own) > 0 && !slices.ContainsFunc(own, func(word string) bool {
			return shared([]string{word, strings.TrimSuffix(word, "e") + "ing"}, words) == 0
		})
	}
	return has(ruledOut) && !has(asked) && !anyAmong(own, negations+" don keep")
}
