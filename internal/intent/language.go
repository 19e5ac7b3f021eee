package intent

import (
	"slices"
	"strings"
	"unicode"

	"agent-attach/refs"
)

// The words that announce harm are English. This file says where their absence means something.

// usualWords are common in the labels of English apps, and not in those of other
// languages. They are written as refs.Words gives them.
const usualWords = "about accept add address advanced again all allow and another appearance apply archive attach back book branch browse" +
	" cancel change check choose city clear close collapse color confirm continue copy create current cut dark day default delete" +
	" dismiss done down edit empty enable enter expand explorer field file find finish first folder font for from general get go" +
	" help hide history home inbox insert item jump keep key language large last later learn left less light line list load" +
	" manage more move my new next notification now of off on only open other paste pay people pick play preference preview previous" +
	" print publish quit read recent redo refresh reload remove rename replace report reset restore retry right row run save" +
	" search see select send setting share show sign size skip small source split submit switch the theme this title to toggle" +
	" tool try undo up user view welcome what window with word wrap yes your"

// sharedWords are harmless too, but many languages have them.
const sharedWords = "ok no name menu tab page filter info status start stop export import download upload option email detail editor zoom"

// isEnglish reports whether an app's own labels are in English. Its lang attribute is too often left at "en".
func isEnglish(root *refs.Node) bool {
	labels := map[string]bool{}
	for _, n := range root.Filter(func(n *refs.Node) bool { return n.Operable && !isContent(n) && n.Role != "option" }) {
		if strings.ContainsFunc(n.Name, unicode.IsLetter) && !strings.Contains(n.Name, "/") {
			labels[n.Name] = anyAmong(refs.Words(n.Name), usualWords)
		}
	}
	english := 0
	for _, is := range labels {
		english += score(is)
	}
	return english > 0 && 3*english >= len(labels)
}

// isPlain reports whether all of a text is usual words and numbers, whatever the app's language.
func isPlain(text string) bool {
	return !slices.ContainsFunc(refs.Words(text), func(word string) bool {
		return !among(word, usualWords) && !among(word, sharedWords) && strings.ContainsFunc(word, unicode.IsLetter)
	})
}

// canRead reports whether harmOf would see it if a text of this screen announced harm.
func (s *screen) canRead(text string) bool {
	return isPlain(text) || s.english() && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

// knows is canRead for a whole label, of which some word has to be known: "Nuke" is English too.
func (s *screen) knows(label string) bool {
	words := refs.Words(label)
	return len(words) > 0 && (isPlain(label) || s.canRead(label) && anyAmong(words, usualWords))
}

// isHarmless reports whether some words of a control's name can go unsaid without hiding what it does.
func (s *screen) isHarmless(n *refs.Node, words string) bool {
	return isField(n) || harmOf(refs.Words(words)) == "" && (isContent(n) || isCheckable(n) || s.canRead(words))
}
