package command

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

const (
	goldenMark    = "agent-attach snapshot"
	goldenVersion = 1
)

// goldenOptions are the options that a golden file remembers, so that it is compared with the same view.
func goldenOptions() []string { return []string{"target", "scope", "interactive", "depth", "viewport"} }

// golden is a golden snapshot.
type golden struct {
	view  Values
	lines []string
	// numbers say where each line is in the file.
	numbers []int
	// remarks are the comments and blank lines before each line, and after the last.
	remarks map[int][]string
	marked  bool // the file has a header
	crlf    bool
}

// parseGolden reads a golden file, or the output of snapshot. With an error about
// a line, the header has still been read.
func parseGolden(text, path string) (golden, error) {
	g := golden{view: Values{}, remarks: map[int][]string{}, crlf: strings.Contains(text, "\r\n")}
	shape := regexp.MustCompile(`^(?:@e\d+ +)?([A-Za-z][A-Za-z-]*)((?:\s+(?:\[[^\]]*\]|(?:in |[a-z]+=)?"(?:[^"\\]|\\.)*"))*)$`)
	var indents []int
	rows := strings.Split(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"), "\n")
	for i, row := range rows {
		line := strings.TrimSpace(row)
		if comment, isComment := strings.CutPrefix(line, "#"); isComment && !g.marked && strings.HasPrefix(strings.ToLower(render.Flatten(comment)), goldenMark+" version") {
			if err := g.parseHeader(comment); err != nil {
				return golden{}, fault.New(fault.BadFile, "%s, line %d: %w", path, i+1, err).WithHint("%s", fault.From(err).Hint)
			}
			continue
		} else if isComment || line == "" {
			g.remarks[len(g.lines)] = append(g.remarks[len(g.lines)], strings.TrimRight(row, " \t"))
			continue
		} else if strings.HasPrefix(line, "(left out: ") {
			continue
		}
		parts := shape.FindStringSubmatch(line)
		if parts == nil {
			return g, fault.New(fault.BadFile, "%s, line %d: %s is not a snapshot line", path, i+1, render.Quote(render.Shorten(line, 80))).
				WithHint("a comment starts with #; agent-attach snapshot --save FILE writes a golden file")
		}
		// Only the nesting counts, since editors turn spaces into tabs and two into four.
		margin, _, _ := strings.Cut(row, line)
		indent := utf8.RuneCountInString(strings.ReplaceAll(margin, "\t", "        "))
		indents = append(slices.DeleteFunc(indents, func(outer int) bool { return outer >= indent }), indent)
		if len(indents) > deepestGolden {
			return g, fault.New(fault.BadFile, "%s, line %d: it is nested more than %d deep", path, i+1, deepestGolden)
		}
		g.lines = append(g.lines, strings.Repeat("  ", len(indents)-1)+strings.ToLower(parts[1])+norm.NFC.String(render.Unfocused(parts[2])))
		g.numbers = append(g.numbers, i+1)
	}
	return g, nil
}

const deepestGolden = 1000

func (g *golden) parseHeader(header string) error {
	words, err := SplitLine(header)
	if err != nil {
		return err
	}
	const newer = "a later release of agent-attach may have written it"
	for _, word := range words[len(strings.Fields(goldenMark)):] {
		name, value, _ := strings.Cut(word, "=")
		switch name = strings.ToLower(name); {
		case name == "version" && (parseCount(value) < 1 || parseCount(value) > goldenVersion):
			return fault.New(fault.BadFile, "its format is version %q, and this release reads up to %d", value, goldenVersion).WithHint(newer)
		case name == "source" && !slices.Contains(page.Modes(), strings.ToLower(value)):
			return fault.New(fault.BadFile, "its tree comes from %q, which this release does not know", value).WithHint(newer)
		case name == "source": // two sources can name the same element differently
			g.view["mode"] = []string{strings.ToLower(value)}
		case name == "version":
		case slices.Contains(goldenOptions(), name):
			g.view[name] = []string{value}
		default:
			return fault.New(fault.BadFile, "the header has no field %q", name).WithHint(newer)
		}
	}
	g.marked = true
	return nil
}

func (g *golden) header() string {
	header := "# " + goldenMark + " version=" + strconv.Itoa(goldenVersion) + " source=" + strings.Join(g.view["mode"], "")
	for _, name := range goldenOptions() {
		for _, value := range g.view[name] {
			header += " " + name + "=" + quoteWord(strings.NewReplacer("\n", " ", "\r", " ").Replace(value))
		}
	}
	return header
}

// rewritten is the file with other lines. Its comments stay with the lines that they stood above.
func (g *golden) rewritten(lines []string) []byte {
	out := []string{g.header()}
	g.walk(lines, render.Compare(g.lines, lines), func(old int, _ *render.Change, line string) {
		out = append(out, g.remarks[old]...)
		delete(g.remarks, old)
		if line != "" {
			out = append(out, line)
		}
	})
	ending := map[bool]string{false: "\n", true: "\r\n"}[g.crlf]
	return []byte(strings.Join(append(out, g.remarks[len(g.lines)]...), ending) + ending)
}

// walk goes through a diff together with the lines that stay. It gives visit the index
// of the file's line at that point, the change if it is one, and the new line if there is one.
func (g *golden) walk(lines []string, diff render.Diff, visit func(old int, change *render.Change, line string)) {
	changes := diff.Changes
	for old, now := 0, 0; old < len(g.lines) || now < len(lines); {
		switch {
		case len(changes) > 0 && changes[0].Op == "-" && changes[0].At == old:
			visit(old, &changes[0], "")
			old, changes = old+1, changes[1:]
		case len(changes) > 0 && changes[0].Op == "+" && changes[0].At == now:
			visit(old-1, &changes[0], lines[now])
			now, changes = now+1, changes[1:]
		default:
			visit(old, nil, lines[now])
			old, now = old+1, now+1
		}
	}
}
