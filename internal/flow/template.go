package flow

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"agent-attach/refs"
	"agent-attach/render"
)

// template is text with placeholders. They are marked before YAML is parsed, so
// that a bare {{path}} is text rather than a mapping, and so that a brace which
// is written as an escape is only a brace.
type template string

// The marks are Unicode noncharacters, which no text has.
const (
	openMark  = "\ufdd0"
	closeMark = "\ufdd1"
)

// isName is for parameters and commands. It uses no regexp, since every call of the CLI reads the profile.
func isName(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !strings.ContainsFunc(text, func(r rune) bool { return r != '-' && r != '_' && !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}

func markPlaceholders(source string) string {
	pieces := strings.SplitAfter(strings.NewReplacer(openMark, "\ufffd", closeMark, "\ufffd").Replace(source), "}}")
	for i, piece := range pieces {
		if at := strings.LastIndex(piece, "{{"); at >= 0 && strings.HasSuffix(piece, "}}") {
			if name := strings.Trim(piece[at+2:len(piece)-2], " "); isName(name) {
				pieces[i] = piece[:at] + string(placeholder(name))
			}
		}
	}
	return strings.Join(pieces, "")
}

func placeholder(name string) template { return template(openMark + name + closeMark) }

// String is the template as it was typed.
func (t template) String() string {
	return strings.NewReplacer(openMark, "{{", closeMark, "}}").Replace(string(t))
}

// expand replaces each placeholder. with also gets the text since the last one.
func (t template) expand(with func(name, before string) string) string {
	var out strings.Builder
	for rest := string(t); ; {
		before, after, found := strings.Cut(rest, openMark)
		if out.WriteString(before); !found {
			return out.String()
		}
		var name string
		name, rest, _ = strings.Cut(after, closeMark)
		out.WriteString(with(normal(name), before))
	}
}

func (t template) names() []string {
	var names []string
	t.expand(func(name, _ string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// fill puts the values in as they are. They are not searched for placeholders in turn.
func (t template) fill(values map[string]string) string {
	return t.expand(func(name, _ string) string { return values[name] })
}

// fillLocator puts the values in so that they cannot change the locator's form.
// Only a placeholder that stands alone is a whole locator.
func (t template) fillLocator(values map[string]string) string {
	names := t.names()
	locator, err := refs.ParseLocator(string(t))
	switch {
	case len(names) == 0 || err != nil || len(names) == 1 && strings.HasPrefix(string(t), openMark) && strings.HasSuffix(string(t), closeMark):
		return t.fill(values)
	case locator.By == refs.ByCSS:
		return t.expand(func(name, before string) string {
			if strings.HasSuffix(before, "(") && strings.Trim(values[name], "0123456789") == "" {
				return values[name] // as in :nth-child(2), where an escape is no number
			}
			return escaped(values[name], "\\%06x ")
		})
	case locator.By != refs.ByLine:
		return string(locator.By) + "=" + render.Quote(template(locator.Text).fill(values))
	}
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'`).ReplaceAllStringFunc(string(t), func(quoted string) string {
		return render.Quote(template(refs.Unquote(quoted)).fill(values))
	})
}

// fillScript puts the values in as JavaScript strings, or as parts of the
// strings that they stand in. With all but letters escaped, a value
// can neither end a string nor be a statement.
func (t template) fillScript(values map[string]string) string {
	var within scriptContext
	return t.expand(func(name, before string) string {
		var value strings.Builder
		for _, unit := range utf16.Encode([]rune(values[name])) {
			value.WriteString(escapedRune(rune(unit), `\u%04x`))
		}
		if within.read(before); within.inString() {
			return value.String()
		}
		return `"` + value.String() + `"`
	})
}

func escaped(text, format string) string {
	var out strings.Builder
	for _, r := range text {
		out.WriteString(escapedRune(r, format))
	}
	return out.String()
}

func escapedRune(r rune, format string) string {
	if r <= unicode.MaxASCII && unicode.IsLetter(r) {
		return string(r)
	}
	return fmt.Sprintf(format, r)
}

// scriptContext has what ends each string, comment or brace that is open, innermost last.
type scriptContext []string

func (c scriptContext) innermost() string {
	if len(c) == 0 {
		return "}"
	}
	return c[len(c)-1]
}

func (c scriptContext) inString() bool { return strings.ContainsAny(c.innermost(), "'\"`") }

func (c *scriptContext) read(code string) {
	ends := map[string]string{"'": "'", `"`: `"`, "`": "`", "{": "}", "//": "\n", "/*": "*/"}
	for i := 0; i < len(code); i++ {
		one, two := code[i:i+1], code[i:min(i+2, len(code))]
		switch end := c.innermost(); {
		case one == `\`:
			i++
		case len(*c) > 0 && strings.HasPrefix(two, end):
			*c, i = (*c)[:len(*c)-1], i+len(end)-1
		case end == "`" && two == "${":
			*c, i = append(*c, "}"), i+1
		case end == "}" && ends[two] != "":
			*c, i = append(*c, ends[two]), i+len(two)-1
		case end == "}" && ends[one] != "":
			*c = append(*c, ends[one])
		}
	}
}
