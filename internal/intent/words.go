package intent

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-attach/refs"
)

// among reports whether a word is one of a list that is written with spaces.
func among(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
}

// keyWords are the words of a request that say what it is about.
func keyWords(text string) []string {
	const idle = fillers + " " + links + " and then with it is are be i me you want can found if click press open dialog menu panel button"
	words := slices.DeleteFunc(refs.Words(text), func(word string) bool { return among(word, idle) || word == "thi" })
	slices.Sort(words)
	return slices.Compact(words)
}

// isAbout reports whether what the screen shows shares a word that matters with a text.
func isAbout(shown, text string) bool {
	said := refs.Words(shown)
	return slices.ContainsFunc(keyWords(text), func(word string) bool { return refs.HasWord(said, word) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// indexBetween finds a piece that has no rune of a kind right before or after it, or returns -1.
func indexBetween(text, piece string, kind func(rune) bool) int {
	for from := 0; piece != ""; {
		at := strings.Index(text[from:], piece)
		if at < 0 {
			break
		}
		at += from
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(piece):])
		if !kind(before) && !kind(after) {
			return at
		}
		from = at + 1
	}
	return -1
}

func hasLiteral(text, literal string) bool {
	text = strings.ReplaceAll(strings.ToLower(text)+" ", ". ", " ")
	return indexBetween(strings.ReplaceAll(text, "...", " "), literal, func(r rune) bool { return isWordRune(r) || strings.ContainsRune("._-+#@", r) }) >= 0
}

func score(good bool) int {
	if good {
		return 1
	}
	return 0
}

func isCount(word string) bool {
	_, err := strconv.ParseUint(word, 10, 16)
	return err == nil
}

// shared counts the words of one list that another has.
func shared(words, other []string) (count int) {
	for _, word := range words {
		count += score(slices.ContainsFunc(other, func(o string) bool { return refs.Alike(word, o) }))
	}
	return count
}

// allIn reports whether each of some words has a place of its own in a text.
func allIn(words []string, text string) bool {
	return !slices.Contains(refs.Place(words, refs.Words(text)).Placed, false)
}

// mentions reports whether a text has all the words of a label, also in a script without spaces.
func mentions(text, label string) bool {
	words := refs.Words(label)
	unspaced := strings.ContainsFunc(label, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) })
	return len(words) > 0 && shared(words, refs.Words(text)) == len(words) || unspaced && strings.Contains(text, label)
}
