// Package render owns what users read and see: a screen as lines, the
// difference between two screens, and annotated pictures. It does no network I/O.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agent-attach/refs"
)

// unsafe reports whether a terminal or a reader of lines would take r for
// something other than text: a control code, a line separator, or a mark that
// reorders or hides what is around it.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' ||
		r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' || r == '\ufeff'
}

func escape(r rune) string {
	quoted := strconv.QuoteRuneToASCII(r)
	return quoted[1 : len(quoted)-1]
}

// Quote puts page text in quotes, on one line, in a form that locators read back.
func Quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case (r < ' ' || r > '~') && unsafe(r):
			out = append(out, escape(r)...)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// Plain makes text safe to print without quotes. It keeps newlines and tabs.
func Plain(text string) string {
	return replaceUnsafe(text, escape)
}

// JSON escapes what a JSON encoder leaves in strings but a terminal would obey.
func JSON(encoded []byte) string {
	return replaceUnsafe(string(encoded), func(r rune) string {
		return fmt.Sprintf(`\u%04x`, utf16.Encode([]rune{r})[0])
	})
}

func replaceUnsafe(text string, with func(rune) string) string {
	replaced := func(r rune) bool { return (r < ' ' || r > '~') && r != '\n' && r != '\t' && unsafe(r) }
	if utf8.ValidString(text) && !strings.ContainsFunc(text, replaced) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if replaced(r) {
			out.WriteString(with(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Shorten cuts text to at most limit characters, the last of them an ellipsis.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, cut := 0, 0
	for at := range text {
		if count++; count == limit {
			cut = at
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Count writes "1 line" or "3 lines".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Describe writes the part of a line that finds its node again: `button "Open"`.
func Describe(id refs.Identity) string { return string(appendIdentity(nil, &id)) }

func appendIdentity(out []byte, id *refs.Identity) []byte {
	out = append(out, id.Role...)
	return appendField(appendField(appendField(out, " ", id.Name), " hint=", id.Hint), " in ", id.In)
}

func appendField(out []byte, prefix, text string) []byte {
	if text == "" {
		return out
	}
	return appendQuoted(append(out, prefix...), text)
}

// Line writes a node as a snapshot does, with its ref if it has one. Since it
// stands alone, it also says if the node is behind a modal.
func Line(n *refs.Node) string {
	if n.Blocked {
		return line(n, n.Ref != 0) + " [blocked]"
	}
	return line(n, n.Ref != 0)
}

// Lines writes each node with Line.
func Lines(nodes []*refs.Node) []string {
	lines := make([]string, len(nodes))
	for i, n := range nodes {
		lines[i] = Line(n)
	}
	return lines
}

func line(n *refs.Node, withRef bool) string {
	out := make([]byte, 0, 96)
	if withRef {
		out = append(append(out, refs.Name(n.Ref)...), ' ')
	}
	out = appendIdentity(out, &n.Identity)
	out = appendField(appendField(out, " target=", n.Target), " value=", n.Value)
	for _, state := range n.States {
		out = append(append(append(out, " ["...), state...), ']')
	}
	return string(out)
}

// Flatten makes texts that read the same equal: on one line, with single spaces,
// and with each accent joined to its letter.
func Flatten(text string) string { return strings.Join(strings.Fields(norm.NFC.String(text)), " ") }

// Unfocused is a line without its mark for the focus, which the page's own text may also spell.
func Unfocused(line string) string {
	states := strings.LastIndexByte(line, '"') + 1
	return line[:states] + strings.Replace(line[states:], " [focused]", "", 1)
}

// CutRef takes the ref off the start of a line. It is 0 if there is none.
func CutRef(line string) (ref int, rest string) {
	if first, rest, _ := strings.Cut(line, " "); strings.HasPrefix(first, "@") {
		ref, _ = refs.Parse(first)
		return ref, rest
	}
	return 0, line
}
