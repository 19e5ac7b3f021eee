package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-attach/refs"
)

// editor is a code editor or a terminal. These draw only the lines in view, and
// most take input through a hidden field, so that Chromium sees no text in them.
type editor struct {
	root, input, lines *Element
	text               string
	partial            string // which part the text is, or "" if it is everything
	terminal           bool
}

// shown is the text, unless a secret was entered there.
func (ed *editor) shown() string {
	if ed.input.masked && ed.text != "" {
		return refs.Mask
	}
	return ed.text
}

func (doc *document) findEditors(canvas func(*Element) *Rows) {
	for i := range doc.elements {
		switch input := &doc.elements[i]; {
		case input.Tag != "div" && input.Tag != "textarea" || !input.laidOut:
		case input.hasClass("native-edit-context") || input.hasClass("inputarea"):
			if ed := newEditor(input, "monaco-editor", "view-lines", "margin"); ed != nil {
				ed.readMonaco()
			}
		case input.hasClass("cm-content"):
			if ed := newEditor(input, "cm-editor", "cm-content", "cm-gutters"); ed != nil {
				ed.readCodeMirror()
			}
		case input.hasClass("xterm-helper-textarea"):
			if ed := newEditor(input, "xterm", "xterm-screen", "xterm-accessibility"); ed != nil {
				ed.readTerminal(canvas)
			}
		}
	}
}

func newEditor(input *Element, rootClass, linesClass, gutterClass string) *editor {
	root := input.closest(withClass(rootClass))
	if root == nil || root.editor != nil {
		return nil
	}
	ed := &editor{root: root, input: input, lines: root.find(withClass(linesClass))}
	if ed.lines == nil {
		return nil
	}
	root.editor, input.editor, ed.lines.editor = ed, ed, ed
	if gutter := root.find(withClass(gutterClass)); gutter != nil {
		gutter.furniture = true
	}
	input.OnScreen = root.OnScreen
	return ed
}

// source joins the text nodes inside an element as they are.
func source(e *Element) string {
	var out strings.Builder
	for inner := range e.all() {
		if inner.Tag == tagText {
			out.WriteString(inner.value)
		}
	}
	return out.String()
}

func joinLines(lines []*Element) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		if line.find(withClass("cm-placeholder")) == nil {
			texts[i] = strings.ReplaceAll(source(line), "\u00a0", " ")
		}
	}
	return strings.Join(texts, "\n")
}

func childrenWith(e *Element, fits func(*Element) bool) []*Element {
	return slices.DeleteFunc(slices.Collect(e.children()), func(child *Element) bool { return !fits(child) })
}

func (ed *editor) readMonaco() {
	lines := childrenWith(ed.lines, withClass("view-line"))
	if len(lines) == 0 {
		ed.partial = "no lines"
		return
	}
	slices.SortFunc(lines, func(a, b *Element) int { return cmp.Compare(a.Box.Y, b.Box.Y) }) // it reuses them in any order
	ed.text = joinLines(lines)
	// Selected spaces are drawn as a dot and a joiner.
	ed.text = strings.NewReplacer("·\u200c", " ", "\u2e31\u200c", " ").Replace(ed.text)

	first, last, all, view := lines[0].Box, lines[len(lines)-1].Box, ed.lines.Box, ed.root.Box
	end := last.Y + last.Height
	// It draws every line in view, so room below the last one means that there are no more.
	reachesEnd := end < view.Y+view.Height-1 || end > all.Y+all.Height-last.Height
	cut := ed.lines.find(func(e *Element) bool { return e.hasClass("inline-folded") || e.hasClass("mtkoverflow") })
	if first.Y-all.Y >= first.Height || !reachesEnd || cut != nil {
		ed.partial = cmp.Or(ed.lineNumbers("line-numbers"), "the lines in view")
	}
}

func (ed *editor) readCodeMirror() {
	ed.text = joinLines(childrenWith(ed.lines, withClass("cm-line")))
	if ed.lines.find(func(e *Element) bool { return e.hasClass("cm-gap") || e.hasClass("cm-foldPlaceholder") }) != nil {
		ed.partial = cmp.Or(ed.lineNumbers("cm-gutterElement"), "the lines in view")
	}
}

func (ed *editor) readTerminal(canvas func(*Element) *Rows) {
	ed.terminal = true
	var rows *Rows // nothing in the DOM says whether there is scrollback
	if drawn := ed.lines.find(withClass("xterm-rows")); drawn != nil {
		rows = &Rows{Text: joinLines(childrenWith(drawn, (*Element).isElement))}
	} else if rows = canvas(ed.root); rows == nil {
		ed.partial = "no rows, since they are drawn on a canvas"
		return
	}
	lines := strings.Split(rows.Text, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	if ed.text = strings.TrimRight(strings.Join(lines, "\n"), "\n"); !rows.Whole {
		ed.partial = "the rows in view"
	}
}

func (ed *editor) lineNumbers(class string) string {
	var numbers []int
	for e := range ed.root.all() {
		if e.hasClass(class) && e.drawn() {
			if number, err := strconv.Atoi(source(e)); err == nil {
				numbers = append(numbers, number)
			}
		}
	}
	if numbers == nil {
		return ""
	}
	return fmt.Sprintf("lines %d-%d", slices.Min(numbers), slices.Max(numbers))
}
