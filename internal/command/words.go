package command

import (
	"strings"
	"unicode"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
)

// SplitLine makes words of a line that is a JSON array or is quoted as in a
// shell. A blank line or a comment has none.
func SplitLine(line string) ([]string, error) {
	switch line = strings.TrimLeftFunc(line, unicode.IsSpace); {
	case strings.HasPrefix(line, "#"):
		return nil, nil
	case strings.HasPrefix(line, "["), strings.HasPrefix(line, "{"):
		return splitJSON(line)
	}
	return splitQuoted(line)
}

// splitJSON keeps a number as it was written. Its errors never quote the line, which may hold a password.
func splitJSON(line string) ([]string, error) {
	bad := fault.New(fault.Usage, "this is not a JSON array of strings").WithHint(`write it as in ["fill", "@e2", "some text"]`)
	var items []json.RawMessage
	if json.Unmarshal([]byte(line), &items) != nil || len(items) == 0 {
		return nil, bad
	}
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
		if strings.ContainsAny(words[i][:1], "[{n") || item[0] == '"' && json.Unmarshal(item, &words[i]) != nil {
			return nil, bad
		}
	}
	return words, nil
}

// splitQuoted expands nothing, and departs from a shell in two places where that
// would lose what was meant: #save is a selector rather than a comment, and the
// backslashes of C:\Users stay.
func splitQuoted(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote byte
	begun := false
	blank := func(i int) bool { return i >= len(line) || line[i] == ' ' || line[i] == '\t' }
	for i := 0; i <= len(line); i++ {
		if quote == 0 && blank(i) {
			if begun {
				words, begun = append(words, word.String()), false
				word.Reset()
			}
			continue
		} else if i == len(line) {
			return nil, fault.New(fault.Usage, "a %c is not closed", quote).WithHint(`a command is one line; for text with line breaks, write it as ["fill", "@e2", "one\ntwo"]`)
		}
		switch c := line[i]; {
		case c == '#' && !begun && blank(i+1):
			return words, nil
		case c == quote && quote != 0:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '\\' && quote == 0 && i+1 == len(line):
			return nil, fault.New(fault.Usage, "the line ends in a backslash").WithHint("a command is one line; put a backslash that is text in single quotes")
		case c == '\\' && i+1 < len(line) && escapes(quote, line[i+1]):
			i++
			word.WriteByte(line[i])
		default:
			word.WriteByte(c)
		}
		begun = true
	}
	return words, nil
}

// escapes reports whether a backslash before a character is there only to quote it.
func escapes(quote, next byte) bool {
	return quote != '\'' && strings.IndexByte("\"\\$`", next) >= 0 || quote == 0 && strings.IndexByte(" \t'#&|;<>()[]{}*?!~=,^", next) >= 0
}

// quoteWord writes a word so that SplitLine reads it back.
func quoteWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"'\\#") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
