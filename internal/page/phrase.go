package page

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-attach/render"
)

// plainlyShows finds words in a simple paragraph of the top frame, which spares
// a reading of the page. If it does not find them, they may still be there.
func (p *Page) plainlyShows(ctx context.Context, words string) bool {
	var paragraphs []string
	top, err := p.topFrame(ctx)
	// Of a secret field's text a reading has only the mask.
	if err != nil || p.maskedNodes(top) != nil || p.call(ctx, top, &paragraphs, "paragraphsWith", render.Flatten(words)) != nil ||
		!slices.ContainsFunc(paragraphs, func(text string) bool { return hasPhrase(text, words) }) {
		return false
	}
	closed, err := p.mayHaveClosedRoots(ctx) // which could hide the paragraph, or add to it
	return err == nil && !closed
}

// hasPhrase reports whether text has some whole words, in any letter case. So
// "saved" is not in "Unsaved", nor "2 files" in "12 files" or "1.2 files".
func hasPhrase(text, phrase string) bool {
	text, phrase = strings.ToLower(render.Flatten(text)), strings.ToLower(render.Flatten(phrase))
	for from := 0; phrase != ""; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		if from += at; !splitsWord(text, from) && !splitsWord(text, from+len(phrase)) {
			return true
		}
	}
	return false
}

// splitsWord reports whether a position in text is inside a word or a number.
func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	digit := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	// Many other scripts put no space between words. Nor do pages between a label and its badge.
	letter := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic) }
	return letter(before) && letter(after) || digit(at-1) && digit(at) ||
		(before == '.' || before == ',') && digit(at-2) && digit(at) || (after == '.' || after == ',') && digit(at-1) && digit(at+1)
}
