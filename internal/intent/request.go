package intent

import (
	"slices"
	"strings"
	"unicode"
)

// clause is a part of a request that asks for one action.
type clause struct {
	phrase
	optional bool // it ended in "if found"
	// confirmed says that the next clause is "confirm".
	confirmed bool
	// joint is the "and" before it, if the two could also be one name, as in "Save and Close".
	joint phrase
}

const (
	courtesies = "please|kindly|now|just|first|next|finally|also|and|can you|could you|would you|i want to|i'd like to|i would like to|i need to|let's|go ahead and"
	ifFound    = "if found|if present|if visible|if shown|if any|if available|if there is one|if there|if it exists|if exists|if it is there|if it's there" +
		"|if it is found|if it is present|if it's present|if it is visible|if it's visible|if it is shown|if it appears|if it is open|if it's open|if open"
	negations = "not don't dont never no without except nothing neither nor avoid"
	// hedges make an action depend on something, or forbid it.
	hedges = negations + " if unless when whenever while until once otherwise else or but instead before after only provided"
	// inputVerbs begin a new clause even after text without quotes.
	inputVerbs = "click tap press hit double-click right-click check uncheck tick untick fill type select choose scroll hover"
	verbs      = inputVerbs + " open close dismiss switch go show set enter turn enable disable toggle expand collapse clear save submit cancel confirm search filter pick delete wait"
)

// parseRequest cuts a request into clauses.
func parseRequest(request string) []clause {
	var clauses []clause
	var joint phrase
	tokens, from := tokenize(request), 0
	end := func(to int, next phrase) {
		clauses, joint = append(clauses, newClause(tokens[from:to], joint)), next
	}
	for i, t := range tokens {
		verbFollows := i+1 < len(tokens) && among(tokens[i+1].word(), verbs)
		switch {
		case i == from:
			if t.word() == "then" && i > 0 {
				from++
			}
		case t.word() == "then":
			end(i, nil)
			from = i + 1
		case t.word() == "and" && verbFollows && tokens[i-1].word() != "ahead" && mayEnd(tokens[from:i], tokens[i+1:]):
			end(i, tokens[i:i+1])
			from = i + 1
		}
		if i >= from && !t.quoted && verbFollows && strings.ContainsAny(t.text[len(t.text)-1:], ",;.") && mayEnd(tokens[from:i+1], tokens[i+1:]) {
			end(i+1, nil)
			from = i + 1
		}
	}
	end(len(tokens), nil)
	// A full stop ends the request rather than its text only if the request is written as a sentence.
	for i := range clauses {
		if i < len(clauses)-1 {
			clauses[i].phrase = clauses[i].without(",;.")
		} else if unicode.IsUpper(rune(request[0])) {
			clauses[i].phrase = clauses[i].without(".")
		}
	}
	return clauses
}

// mayEnd is false where what follows could be more of the text to enter, as in "type save and close".
func mayEnd(before, after phrase) bool {
	entersText := before.has("fill type enter write set put search filter") && !slices.ContainsFunc(before, func(t token) bool { return t.quoted })
	return !entersText || len(after) > 1 && among(after[0].word(), inputVerbs)
}

func newClause(p, joint phrase) clause {
	c := clause{joint: joint}
	for {
		rest, found := p.cut(courtesies)
		// "Next" and "First page" are names; "next click Save" is not.
		if !found || len(rest) == 0 || among(p[0].word(), "next first now") && !among(rest[0].word(), verbs) {
			break
		}
		p = rest
	}
	p, _ = p.cutEnd("and")
	if len(p) > 1 && !p[len(p)-1].quoted && p[len(p)-1].word() == "" && p[len(p)-2].quoted {
		p = p[:len(p)-1] // punctuation after a closing quote
	}
	if c.phrase, c.optional = p.cutEnd(ifFound); c.optional {
		c.phrase = c.without(",;")
	}
	return c
}

// hedged reports whether the clause has a condition or a negation that is not
// simply the start of a name, as it is in "click Don't Save".
func (c clause) hedged() bool {
	if name, found := c.cut(clickVerbs + "|choose|select"); found {
		if name, _ = name.cut("the"); len(name) > 0 && among(name[0].word(), "no not don't never") {
			return name[1:].has(hedges)
		}
	}
	return c.has(hedges)
}

// understood is false for a clause that may be the rest of a text, as in "type now and then some".
func (c clause) understood() bool {
	const ownVerbs = "load new add create remove send apply accept continue next back refresh retry edit copy run start stop sign log focus"
	return among(c.phrase[0].word(), verbs+" "+ownVerbs) || len(c.readings()) > 2
}

// splitNegated parts the words of a request into what it asks for and what it rules out.
func splitNegated(goal, negators string) (asked, ruledOut string) {
	negated := false
	for _, t := range tokenize(goal) {
		if among(t.word(), negators) {
			negated = true
		} else if among(t.word(), "then just instead") {
			negated = false
		}
		if negated {
			ruledOut += " " + t.text
		} else {
			asked += " " + t.text
		}
		negated = negated && (t.quoted || !strings.ContainsAny(t.text[len(t.text)-1:], ",;."))
	}
	return asked, ruledOut
}

// onlyForbids reports whether all of a request is a ban on an input, as "never click Save" is.
// "Don't show line numbers" is not: it may well ask for a setting.
func onlyForbids(goal string) bool {
	asked, ruledOut := splitNegated(goal, negations)
	ban, _ := tokenize(ruledOut).cut("don't|dont|not|never")
	return len(ban) > 0 && among(ban[0].word(), inputVerbs+" open close save delete remove send pay touch do") &&
		!slices.ContainsFunc(tokenize(asked), func(t token) bool { return !among(t.word(), "please do") })
}
