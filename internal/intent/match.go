package intent

import (
	"slices"
	"strings"
	"unicode"

	"agent-attach/refs"
)

// fit is how much of an element's name a request gives.
type fit int

const (
	fitPart  fit = iota + 1 // what it leaves out does not change the meaning
	fitPiece                // a piece that stands by itself, as "main.go" does in "src/main.go"
	fitWhole
)

// rank orders matches. The earlier numbers count for more.
type rank [6]int

func (r rank) compare(other rank) int { return slices.Compare(r[:], other[:]) }

// match is an element that accounts for every word of a reading.
type match struct {
	reading
	screen *screen
	node   *refs.Node // nil if the reading needs none
	rank   rank
	// exact says that the whole name was given, with no short form or synonym.
	exact bool
	// doubtful says that the rest of the name may change its meaning. Such a match never wins, but it can be a rival.
	doubtful bool
}

func (m match) action() action { return m.act(m.node) }

const (
	fillers = "the a an my this that please now called named labelled labeled titled"
	// links join an element to its surroundings, and mean nothing without words after them.
	links = "in inside within on of for from at under to as next beside"
	// turning words make a name mean something else than it would without them.
	turning = negations + " don t un up down out off all other only again disable hide block mute stop reset undo" +
		" cancel close clear new last previous next forgot confirm repeat old"
)

// wanted is the object of a reading, ready to be compared with many elements.
type wanted struct {
	text  string
	words []string
	// firm marks the words that were in quotes or in a variable, which are no fillers.
	firm []bool
	// literals are those such as "notes.txt" or "C++", which must be there as they were typed.
	literals []string
}

func (m matcher) wantedOf(object phrase) wanted {
	var w wanted
	object, _ = object.cutEnd("for me")
	for _, t := range object {
		text, _ := m.vars.fill(t.text)
		if t.word() != "" && text == t.text {
			text = strings.TrimSuffix(text, "'s")
		}
		for _, word := range refs.Words(text) {
			w.words, w.firm = append(w.words, word), append(w.firm, t.quoted || m.vars.placeholder.MatchString(t.text))
		}
		w.text = strings.TrimSpace(w.text + " " + text)
		for field := range strings.FieldsSeq(strings.ToLower(text)) {
			bare := strings.Trim(field, `.,;:!?…()"'`)
			if strings.ContainsAny(bare, "._/@") || strings.ContainsFunc(bare, func(r rune) bool { return unicode.IsSymbol(r) || r == '#' }) {
				w.literals = append(w.literals, bare)
			}
		}
	}
	return w
}

// find lists the elements among some that a reading could mean.
func (m matcher) find(r reading, s *screen, nodes []*refs.Node) (found []match) {
	w := m.wantedOf(r.object)
	for _, n := range nodes {
		if !r.accepts(n) || n.Role == "tab" && among(r.surface, "dialog menu") {
			continue
		}
		if r.purpose == toOpen && n.Name == "" && harmOf(refs.Words(n.Hint)) != "" {
			continue // "open the trash" is not a click on a trash icon
		}
		var best match
		for _, called := range m.namesOf(n, s) {
			if one, ok := account(r, w, n, called, s); ok && one.rank.compare(best.rank) > 0 {
				best = one
			}
		}
		if best.node != nil {
			best.screen = s
			found = append(found, best)
		}
	}
	return found
}

// account tries to place every word of a request in an element's name, kind or surroundings.
func account(r reading, w wanted, n *refs.Node, called name, s *screen) (match, bool) {
	placing := refs.Place(w.words, called.words)
	var own int
	var rest, left []string
	var inContext, kindGiven bool
	for i, word := range w.words {
		last := i == len(w.words)-1
		switch {
		case placing.Placed[i]:
			if !among(word, fillers+" "+links) || len(called.words) == 1 {
				own++
			}
		case w.firm[i]:
			rest = append(rest, word)
		case among(word, links) && !last:
			inContext = true
		case among(word, fillers) && (word != "a" || !last), last && r.surface != "":
		case !inContext && (among(word, kindWords(n)) || r.purpose == toOpen && last && among(word, "view page screen section window")):
			kindGiven = true
		default:
			rest = append(rest, word)
		}
	}
	symbolic := len(called.words) == 0 && called.text != "" && indexBetween(w.text, called.text, func(r rune) bool { return r != ' ' && r != unicode.ReplacementChar }) >= 0
	if own == 0 && !symbolic || placing.Shuffled && anyAmong(called.words, "to from into") {
		return match{}, false
	}
	for i, word := range called.words {
		if !placing.Covered[i] && !among(word, r.verbs) && !among(word, "the a an your my i") {
			left = append(left, word)
		}
	}
	how, doubtful := called.fit, false
	if len(left) > 0 {
		if called.fit != fitWhole && n.Name != "" || r.whole && !placing.Covered[0] {
			return match{}, false
		}
		how, doubtful = fitPart, !s.isHarmless(n, strings.Join(left, " ")) || !mayLeaveOut(r, n, left, given{placing.Covered[0], kindGiven, len(rest) > 0, own})
	}
	context, ok := placeAround(n, rest, inContext)
	if !ok || r.whole && !leads(w, placing) || slices.ContainsFunc(w.literals, func(literal string) bool {
		return !hasLiteral(says(n)+" "+strings.Join(surroundings(n), " "), literal)
	}) {
		return match{}, false
	}
	one := match{reading: r, node: n, doubtful: doubtful, exact: how == fitWhole && context == fitWhole && !placing.Loose && !r.loose}
	one.rank = rank{
		int(how), score(suits(r, n)), own, int(context),
		// What has no role is often just the heading of the control with the same name.
		score(!placing.Loose) + score(!placing.Shuffled) + score(kindGiven && slices.Contains(w.words, n.Role)) + score(n.Role != refs.RoleClickable || r.purpose != toOpen),
		score(strings.EqualFold(strings.TrimRight(called.text, ".…"), strings.TrimRight(w.text, ".…!"))),
	}
	return one, !called.loose || len(rest) == 0
}

// leads reports whether the request's first word is the element's own. Without
// that, "delete notes" could mean the button "notes" in a dialog about deleting.
func leads(w wanted, placing refs.Placing) bool {
	at := slices.IndexFunc(w.words, func(word string) bool { return !among(word, fillers) })
	return at < 0 || placing.Placed[at]
}

// given is what a request says of an element beside some words of its name.
type given struct {
	start, kind, context bool // the name's first word, what kind of element it is, and where
	words                int
}

// mayLeaveOut reports whether a name still means the same without some of its words.
func mayLeaveOut(r reading, n *refs.Node, left []string, has given) bool {
	switch {
	case len(left) == 1 && (has.start && among(left[0], "section change now "+n.Role) || has.words > 1 && among(left[0], "create open show view")):
		return true
	case r.whole && (has.context || isCheckable(n)), harmOf(left) != "", strings.ContainsFunc(strings.Join(left, ""), unicode.IsNumber):
		return false
	case isField(n):
		return !anyAmong(left, "confirm repeat again")
	case anyAmong(left, turning), !isCheckable(n) && anyAmong(left, "and as in on"):
		return false
	case isCheckable(n):
		return len(left) <= 2 || has.kind
	}
	// "Delete" is not "Delete account", unless a dialog has already said what is at stake.
	words := refs.Words(says(n))
	return has.start && len(left) == 1 && (around(n, isDialog) != nil || harmOf(words) == "" && !anyAmong(words, "close cancel reset clear"))
}

// suits reports whether an element is of the kind that the reading has in mind.
func suits(r reading, n *refs.Node) bool {
	switch {
	case r.favours != nil:
		return r.favours(n)
	case r.surface == "menu":
		return n.Role == "menuitem" || n.Is("collapsed") || n.Is("expanded")
	case r.surface == "dialog":
		return strings.HasSuffix(n.Name, "...") || strings.HasSuffix(n.Name, "…")
	}
	return r.surface == "panel" && n.Role == "tab"
}

// surroundings are the labels around an element, and last the text of its row.
func surroundings(n *refs.Node) []string {
	labels := append([]string{n.In, n.Context.Label}, n.Labels...)
	for above := n.Parent; above != nil; above = above.Parent {
		labels = append(labels, above.Name)
	}
	if row := around(n, isRow); row != nil {
		return append(labels, textOf(row))
	}
	return append(labels, "")
}

// placeAround places words in an element's surroundings, and says whether they
// are a whole label. linked says that a word such as "in" led up to them.
func placeAround(n *refs.Node, words []string, linked bool) (fit, bool) {
	if len(words) == 0 {
		return fitWhole, true
	}
	// A control acts on its row, dialog or notice. It is merely in a list or a panel: "delete the list" is not a row's Delete.
	objects, places := "form change", "row item file entry section area group list panel"
	for above := n.Parent; above != nil; above = above.Parent {
		switch places += " " + above.Role; {
		case isDialog(above):
			objects += " dialog modal popup window box confirmation prompt"
		case among(above.Role, "region alert status"):
			objects += " banner notice notification message"
		case isRow(above):
			objects += " row item file entry"
		}
	}
	named := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return among(word, objects) || among(word, places) && (linked || len(words) > 1)
	})
	labels := surroundings(n)
	isLabel := func(some []string) bool {
		return slices.ContainsFunc(labels[:len(labels)-1], func(label string) bool {
			placing := refs.Place(some, refs.Words(label))
			return !slices.Contains(placing.Placed, false) && !slices.Contains(placing.Covered, false)
		})
	}
	switch {
	case len(named) == 0 || isLabel(words) || isLabel(named):
		return fitWhole, true
	case anyAmong(named, hedges+" don all every each"):
		return 0, false
	}
	// One label must have them all, or "row 2 of 3" could be pieced together from anywhere.
	return fitPart, slices.ContainsFunc(labels, func(label string) bool {
		return allIn(named, label)
	})
}

// winners keeps the best matches, and of those that come to the same thing only one.
func winners(all []match) []match {
	sound := slices.DeleteFunc(slices.Clone(all), func(m match) bool { return m.doubtful })
	if len(sound) == 0 {
		return nil
	}
	top := slices.MaxFunc(sound, func(a, b match) int { return a.rank.compare(b.rank) }).rank
	var best []match
	for _, m := range all {
		if m.rank.compare(top) < 0 {
			continue
		}
		// A link around a button of the same name is one control.
		at := slices.IndexFunc(best, func(other match) bool {
			if m.node == nil || other.node == nil {
				return m.node == other.node
			}
			return m.node == other.node && m.action().String() == other.action().String() || isInside(m.node, other.node)
		})
		if at < 0 {
			best = append(best, m)
		} else if m.node != best[at].node {
			best[at] = m
		}
	}
	return best
}
