package intent

import (
	"regexp"
	"slices"
	"strings"

	"agent-attach/refs"
)

// kindWords lists the words by which people call an element of a role.
func kindWords(n *refs.Node) string {
	const anything = " control element item entry"
	switch n.Role {
	case "button", refs.RoleClickable:
		return "button icon link file row section" + anything
	case "link":
		return "link button page" + anything
	case "tab":
		return "tab view page section screen pane button icon" + anything
	case "textbox", "searchbox", "spinbutton":
		return "field box input textbox text area bar editor" + anything
	case "combobox", "listbox":
		return "dropdown drop down list select menu box field input picker combobox" + anything
	case "checkbox", "switch", "radio":
		return "checkbox box option setting switch toggle radio button" + anything
	case "treeitem":
		return "file folder directory node row" + anything
	case "menuitem", "menuitemcheckbox", "menuitemradio":
		return "menu option command button" + anything
	case "heading", "region", "group", "tabpanel":
		return "heading section area pane panel" + anything
	}
	return n.Role + anything
}

// matcher compares requests with names.
type matcher struct {
	aside, separator *regexp.Regexp
	vars             *variables
}

func newMatcher(vars *variables) matcher {
	return matcher{regexp.MustCompile(`\s*\([^()]*\)|\s\[Alt\].*`), regexp.MustCompile(`[:,/\\]|\s[-–—|·]\s|\sor\s`), vars}
}

// name is one of the things that an element can be called.
type name struct {
	text  string
	words []string
	fit   fit
	loose bool
}

// namesOf lists an element's name and its parts. No part leaves out what the control does, as "notes" would of "Delete: notes".
func (m matcher) namesOf(n *refs.Node, s *screen) []name {
	if n.Name == "" {
		return hintNames(n.Hint)
	}
	// The tab "Notes Close" has that name from the button inside it, and closes nothing itself.
	own := n.Name
	for _, inner := range n.Children {
		if inner.Role == "button" && inner.Name != "" {
			own = strings.TrimSuffix(own, " "+inner.Name)
		}
	}
	names := []name{{text: own, fit: fitWhole}}
	plain := m.aside.ReplaceAllStringFunc(own, func(aside string) string {
		if isShortcut(aside) || s.isHarmless(n, aside) {
			return "" // such as a count
		}
		return aside
	})
	if plain = strings.ReplaceAll(plain, " & ", " and "); plain != own {
		names = append(names, name{text: plain, fit: fitWhole})
	}
	if head, tail, found := strings.Cut(plain, ", "); found && (isShortcut(tail) || s.isHarmless(n, tail)) {
		names = append(names, name{text: head, fit: fitPiece}) // without a state
	}
	pieces := m.separator.Split(plain, -1)
	isPath := strings.Contains(plain, "/") && !strings.Contains(plain, " ")
	if len(pieces) > 1 && len(plain) < 100 && (isPath || s.isHarmless(n, plain)) {
		for i, piece := range pieces {
			isFolder := i < len(pieces)-1 && strings.Contains(plain, piece+"/") && !isField(n)
			isCategory := n.Role == "option" && strings.HasPrefix(plain, piece+":")
			if !isFolder && !isCategory && (isField(n) || !strings.Contains(plain, ","+piece)) {
				names = append(names, name{text: piece, fit: fitPiece})
			}
		}
	}
	for i := range names {
		names[i].words = refs.Words(names[i].text)
	}
	return names
}

// isShortcut reports whether a part of a name is a key, such as "(Strg+S)" or the "(S)" of Japanese labels.
func isShortcut(text string) bool {
	text = strings.Trim(text, " ()")
	return len(text) == 1 || !strings.Contains(text, " ") && strings.ContainsAny(text, "+⌘⇧⌥⌃")
}

// hintNames reads a hint such as "icon-gear", and adds what the usual icons stand for.
func hintNames(hint string) []name {
	words := slices.DeleteFunc(refs.Words(hint), func(word string) bool { return among(word, "icon btn button fa mdi codicon bi svg lucide") })
	names := []name{{text: hint, words: words, fit: fitPiece}}
	for _, pair := range [][2]string{
		{"gear cog", "setting"}, {"gear", "cog"}, {"cog", "gear"}, {"x time xmark", "close"}, {"trash bin", "delete"}, {"plu", "add"},
		{"magnifier", "search"}, {"pencil", "edit"}, {"hamburger bar", "menu"}, {"bell", "notification"}, {"reload", "refresh"},
	} {
		if len(words) == 1 && among(words[0], pair[0]) {
			names = append(names, name{words: []string{pair[1]}, fit: fitPart, loose: true})
		}
	}
	return names
}
