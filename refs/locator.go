package refs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agent-attach/internal/fault"
)

// By is the way in which a locator finds its element.
type By string

// The kinds of locator. The last five are also their prefixes, as in "text=Save".
const (
	ByRef         By = "ref"
	ByLine        By = "line"
	ByText        By = "text"
	ByLabel       By = "label"
	ByPlaceholder By = "placeholder"
	ByTestID      By = "testid"
	ByCSS         By = "css"
)

// Locator says which element is meant.
type Locator struct {
	Source string // as it was typed
	By     By
	Ref    int
	Text   string // what follows the prefix, or the selector
	Line   Pattern
}

// Pattern is a snapshot line, read back.
type Pattern struct {
	Role, Name, Hint, In, Value, Target string
	States                              []string
}

func (l Locator) String() string { return l.Source }

// TestIDAttributes are those that testid= looks at, the most usual first.
func TestIDAttributes() []string {
	return []string{"data-testid", "data-test-id", "data-test", "data-cy", "data-qa"}
}

// Selector is the CSS that a selector or a test id stands for.
func (l Locator) Selector() string {
	if l.By != ByTestID {
		return l.Text
	}
	var escaped strings.Builder
	for _, r := range l.Text {
		fmt.Fprintf(&escaped, `\%06x`, r)
	}
	selectors := TestIDAttributes()
	for i, name := range selectors {
		selectors[i] = "[" + name + `="` + escaped.String() + `"]`
	}
	return strings.Join(selectors, ",")
}

// ParseLocator reads a ref, a snapshot line, a prefixed locator or a CSS selector.
func ParseLocator(text string) (Locator, error) {
	text = strings.TrimSpace(text)
	first, rest, _ := strings.Cut(text, " ")
	// A whole line with its ref in front is that ref.
	if ref, ok := Parse(first); ok && (rest == "" || first[0] == '@') {
		return Locator{Source: Name(ref), By: ByRef, Ref: ref}, nil
	}
	switch {
	case text == "":
		return Locator{}, badLocator("the locator is empty")
	case text[0] == '@':
		return Locator{}, badLocator("%q is not a ref, which looks like @e3", text)
	}
	if prefix, value, found := strings.Cut(text, "="); found {
		if by := By(strings.ToLower(prefix)); slices.Contains([]By{ByText, ByLabel, ByPlaceholder, ByTestID, ByCSS}, by) {
			if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
				value = unquoted
			}
			if strings.TrimSpace(value) == "" {
				return Locator{}, badLocator("%s needs something after the =", text)
			}
			return Locator{Source: text, By: by, Text: value}, nil
		}
	}
	if !looksLikeLine(first, strings.TrimSpace(rest)) {
		return Locator{Source: text, By: ByCSS, Text: text}, nil
	}
	pattern, ok := parsePattern(first, rest)
	if !ok {
		return Locator{}, badLocator("cannot read %s as a snapshot line: check its quotes", text)
	}
	return Locator{Source: text, By: ByLine, Line: pattern}, nil
}

func badLocator(format string, args ...any) error {
	return fault.New(fault.Usage, format, args...).
		WithHint(`use a ref (@e3), a snapshot line ('button "Open"'), text=, label=, placeholder=, testid= or a CSS selector`)
}

// looksLikeLine tells a snapshot line from a selector, in which a word is never
// followed by a quoted string.
func looksLikeLine(role, rest string) bool {
	if strings.Trim(strings.ToLower(role), "abcdefghijklmnopqrstuvwxyz-") != "" {
		return false
	}
	for _, start := range []string{`"`, `'`, `in "`, `hint=`, `value=`, `target=`} {
		if strings.HasPrefix(rest, start) {
			return true
		}
	}
	return false
}

// AsLine reads a selector such as "searchbox" or "tab [selected]" as the
// snapshot line that it also is.
func (l Locator) AsLine() (Locator, bool) {
	role, rest, _ := strings.Cut(l.Source, " ")
	pattern, ok := parsePattern(role, rest)
	return Locator{Source: l.Source, By: ByLine, Line: pattern}, ok && looksLikeLine(role, `"`)
}

func parsePattern(role, rest string) (Pattern, bool) {
	p := Pattern{Role: strings.ToLower(role)}
	fields := map[string]*string{"": &p.Name, "in": &p.In, "hint=": &p.Hint, "value=": &p.Value, "target=": &p.Target}
	part := regexp.MustCompile(`^\s*(?:\[([^\]]*)\]|(in|hint=|value=|target=|)\s*("(?:[^"\\]|\\.)*"|'[^']*'))`)
	for strings.TrimSpace(rest) != "" {
		match := part.FindStringSubmatch(rest)
		if match == nil {
			return p, false
		}
		rest = rest[len(match[0]):]
		quoted := match[3]
		if quoted == "" {
			p.States = append(p.States, match[1])
			continue
		}
		if *fields[match[2]] != "" {
			return p, false
		}
		*fields[match[2]] = Unquote(quoted)
	}
	return p, true
}

// Unquote reads a quoted part of a line. One that was typed by hand, such as "C:\Users", stays as it is.
func Unquote(quoted string) string {
	if text, err := strconv.Unquote(quoted); err == nil && quoted[0] == '"' {
		return text
	}
	return quoted[1 : len(quoted)-1]
}

// Match finds the nodes that a pattern describes. Letter case, value and states
// count only to choose among several matches.
func (p Pattern) Match(screen *Node) []*Node {
	fits := func(same func(a, b string) bool) func(*Node) bool {
		is := func(want, have string) bool { return want == "" || same(want, have) }
		return func(n *Node) bool {
			return n.Role == p.Role && is(p.Name, n.Name) && is(p.Hint, n.Hint) && is(p.Target, n.Target) &&
				(p.In == "" || same(p.In, n.In) || slices.ContainsFunc(n.Labels, func(label string) bool { return same(p.In, label) }))
		}
	}
	found := screen.Filter(fits(strings.EqualFold))
	if found == nil && strings.Contains(p.Name+p.In, "*") {
		found = screen.Filter(fits(fitsWildcards))
	}
	for _, better := range []func(*Node) bool{
		fits(func(a, b string) bool { return a == b }),
		func(n *Node) bool { return p.In != "" && n.In == p.In },
		func(n *Node) bool { return p.Value != "" && n.Value == p.Value },
		func(n *Node) bool {
			return !slices.ContainsFunc(p.States, func(state string) bool { return !n.Is(state) })
		},
	} {
		found = Prefer(found, better)
	}
	return found
}

// fitsWildcards lets each * in a pattern stand for any text.
func fitsWildcards(pattern, text string) bool {
	parts := strings.Split(strings.ToLower(pattern), "*")
	if len(parts) == 1 {
		return strings.EqualFold(pattern, text)
	}
	rest, fits := strings.CutPrefix(strings.ToLower(text), parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if fits {
			_, rest, fits = strings.Cut(rest, part)
		}
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}

// Near finds what a pattern that matches nothing may have meant: the same name
// with another role or context, or a longer name.
func (p Pattern) Near(screen *Node) []*Node {
	name := strings.ToLower(strings.Trim(p.Name, ".… *"))
	found := screen.Filter(func(n *Node) bool {
		return name != "" && (n.Operable || n.Role == p.Role) && strings.Contains(strings.ToLower(n.Name), name)
	})
	return Prefer(found, func(n *Node) bool { return n.Role == p.Role || strings.EqualFold(n.Name, p.Name) })
}

// Prefer keeps the items that are better, unless none is.
func Prefer[T any](items []T, better func(T) bool) []T {
	if !slices.ContainsFunc(items, better) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !better(item) })
}
