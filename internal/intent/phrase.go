package intent

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"agent-attach/refs"
)

// token is a word of a request, or a piece of it in quotes.
type token struct {
	text   string // as it was typed, without its quotes
	gap    string // the space before it
	quoted bool
}

// word is the token for comparing with keywords. Nothing in quotes is one.
func (t token) word() string {
	if t.quoted {
		return ""
	}
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(t.text, ".,;:!?"), "’", "'"))
}

// phrase is a run of tokens.
type phrase []token

func tokenize(request string) phrase {
	// A quote opens at the start of a word and closes at the end of one, so that "don't" has none.
	pattern := regexp.MustCompile(`(?s)^(\s*)(?:(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’|` + "`(.*?)`" + `)([.,;:!?]*)(?:\s|$)|((?:\{\{.*?\}\}|\S)+))`)
	const punctuation, bare = 7, 8
	var tokens phrase
	for {
		at := pattern.FindStringSubmatchIndex(request)
		if at == nil {
			return tokens
		}
		t, end := token{gap: request[:at[3]], quoted: at[2*bare] < 0}, max(at[2*bare+1], at[2*punctuation+1])
		for group := 2; group <= bare; group++ {
			if at[2*group] >= 0 && group != punctuation {
				t.text = request[at[2*group]:at[2*group+1]]
			}
		}
		tokens = append(tokens, t)
		if t.quoted && at[2*punctuation] < end && strings.ContainsAny(request[end-1:end], ",;.") {
			tokens = append(tokens, token{text: request[end-1 : end]})
		}
		request = request[end:]
	}
}

// text is the phrase as it was typed, without quotes.
func (p phrase) text() string {
	var out strings.Builder
	for i, t := range p {
		if i > 0 {
			out.WriteString(t.gap)
		}
		out.WriteString(t.text)
	}
	return out.String()
}

// cut removes the first of some openings that the phrase has. They are written "a b|c".
func (p phrase) cut(openings string) (rest phrase, found bool) {
	for opening := range strings.SplitSeq(openings, "|") {
		words := strings.Fields(opening)
		if len(p) >= len(words) && slices.EqualFunc(p[:len(words)], words, func(t token, word string) bool { return t.word() == word }) {
			return p[len(words):], true
		}
	}
	return p, false
}

// cutEnd is cut at the other end.
func (p phrase) cutEnd(endings string) (rest phrase, found bool) {
	for ending := range strings.SplitSeq(endings, "|") {
		if at := len(p) - len(strings.Fields(ending)); at >= 0 {
			if _, found := p[at:].cut(ending); found {
				return p[:at], true
			}
		}
	}
	return p, false
}

// splits lists each way to cut the phrase in two at one of some words.
func (p phrase) splits(words string) (halves [][2]phrase) {
	for i := 1; i < len(p)-1; i++ {
		if among(p[i].word(), words) {
			halves = append(halves, [2]phrase{p[:i], p[i+1:]})
		}
	}
	return halves
}

func (p phrase) has(words string) bool {
	return slices.ContainsFunc(p, func(t token) bool { return among(t.word(), words) })
}

// without drops one of some punctuation marks from the end. It leaves "..." and "..".
func (p phrase) without(marks string) phrase {
	if len(p) == 0 || p[len(p)-1].quoted {
		return p
	}
	text := p[len(p)-1].text
	if !strings.ContainsAny(text[len(text)-1:], marks) || strings.HasSuffix(text, "..") {
		return p
	} else if len(text) == 1 {
		return p[:len(p)-1]
	}
	p = slices.Clone(p)
	p[len(p)-1].text = text[:len(text)-1]
	return p
}

// literal reads a phrase as text to enter. It is not sure of words that may
// describe the text rather than be it, or that may go on with the request.
func (p phrase) literal() (text string, sure bool) {
	if rest, found := p.cut("the text|the value|the word|the words|text|value"); found && len(rest) == 1 && (rest[0].quoted || len(p) == 3) {
		p = rest
	}
	const describing = "a an the my your our their its this that some any today's tomorrow's yesterday's random current same"
	switch {
	case len(p) == 0:
		return "", false
	case len(p) == 1:
		return p[0].text, !among(p[0].word(), "something anything whatever nothing it this that")
	case slices.ContainsFunc(p, func(t token) bool { return t.quoted }), p.has(hedges + " please twice again"),
		among(p[0].word(), describing+" something anything whatever") && !unicode.IsUpper(rune(p[0].text[0])):
		return "", false
	}
	for i, t := range p[:len(p)-1] {
		if rest := p[i+1:]; (t.word() == "and" || strings.HasSuffix(t.text, ",")) && (among(rest[0].word(), verbs+" send") || rest.has("with to in into")) {
			return "", false
		}
	}
	return p.text(), true
}

// ref is the first ref that the phrase has, or 0.
func (p phrase) ref() int {
	for _, t := range p {
		if ref, ok := refs.Parse(t.word()); ok && t.text[0] == '@' {
			return ref
		}
	}
	return 0
}
