package capture

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"agent-attach/refs"
)

// textWriter lays out the text of a page as a person reads it: one line a
// block, with white space as CSS shows it.
type textWriter struct {
	out      []byte
	pending  byte // the separator that is due before any more text
	editable bool // inside a rich text field, whose spaces are its content
}

func (d *DOM) collectText() {
	var w textWriter
	w.element(d.Root)
	d.text = w.out
}

func (w *textWriter) element(e *Element) {
	var separator byte
	switch {
	case e.style(display) == "table-cell" && e.Tag != tagText:
		separator = '\t'
	case e.isBlock() || e.Tag == tagDocument:
		separator = '\n'
	case (e.Tag == "svg" || e.Tag == "img") && e.laidOut && !w.editable: // as between the parts of a path
		separator = ' '
	}
	w.separate(separator)
	e.text.from = int32(len(w.out))
	switch {
	case e.editor != nil && e.editor.lines == e, e.furniture && e.editor != nil:
		w.literal(e.editor.shown())
	case e.furniture:
	case e.masked && e.Tag != "input" && e.Tag != "textarea":
		w.literal(refs.Mask)
	case e.Tag == "br" && e.laidOut:
		w.lineBreak()
	case e.Tag == "input" && e.drawn() && e.isButtonInput():
		w.collapsed(e.value)
	case e.isText() && e.drawn() && (e.keepsSpace() || w.editable && !strings.Contains(e.value, "\n")):
		w.literal(e.shown)
	case e.isText() && e.drawn():
		w.collapsed(e.shown)
	case e.Tag == tagText && strings.TrimSpace(e.value) == "":
		w.separate(' ') // white space where a line wraps has no layout
	default:
		outer := w.editable
		w.editable = outer || e.isContentEditable()
		for child := e.first; child != nil; child = child.next {
			w.element(child)
		}
		w.editable = outer
	}
	e.text.to = int32(len(w.out))
	w.separate(separator)
}

func (e *Element) isText() bool { return e.Tag == tagText || e.Tag == "::before" || e.Tag == "::after" }

func (e *Element) isButtonInput() bool {
	kind := e.inputType()
	return kind == "button" || kind == "submit" || kind == "reset"
}

func (e *Element) keepsSpace() bool {
	mode := e.style(whiteSpace)
	return strings.HasPrefix(mode, "pre") || strings.HasPrefix(mode, "break-spaces")
}

// separate asks for a separator; a newline beats a tab, which beats a space.
func (w *textWriter) separate(separator byte) {
	if strings.IndexByte(" \t\n", separator) > strings.IndexByte(" \t\n", w.pending) {
		w.pending = separator
	}
}

func (w *textWriter) flush() {
	if w.pending != 0 && len(w.out) > 0 && w.out[len(w.out)-1] != '\n' {
		w.out = append(w.out, w.pending)
	}
	w.pending = 0
}

func (w *textWriter) lineBreak() {
	if w.pending == ' ' {
		w.pending = 0
	}
	w.flush()
	w.out = append(w.out, '\n')
}

func (w *textWriter) literal(text string) {
	if text != "" {
		w.flush()
		w.out = append(w.out, strings.Map(readable, text)...)
	}
}

func (w *textWriter) collapsed(text string) {
	for _, r := range text {
		if isHTMLSpace(r) {
			w.separate(' ')
		} else if r = readable(r); r >= 0 {
			w.flush()
			w.out = utf8.AppendRune(w.out, r)
		}
	}
}

func isHTMLSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' || r == '\f' }

// readable drops what is not text, such as the glyphs of icon fonts.
func readable(r rune) rune {
	switch {
	case r < 0xa0:
		return r
	case r == 0xa0:
		return ' '
	case r == 0x200b || r == 0xfeff || r >= 0xe000 && unicode.Is(unicode.Co, r):
		return -1
	}
	return r
}

// tidy makes a name of text: readable, on one line, with single spaces.
func tidy(text string) string {
	plain := true
	for i := 0; i < len(text) && plain; i++ {
		c := text[i]
		plain = c > ' ' && c < utf8.RuneSelf || c == ' ' && i > 0 && i < len(text)-1 && text[i-1] != ' '
	}
	if plain {
		return text
	}
	return strings.Join(strings.FieldsFunc(strings.Map(readable, text), isHTMLSpace), " ")
}

// raw is the text of a span without the separators at its ends.
func (d *DOM) raw(s span) string { return strings.Trim(string(d.text[s.from:s.to]), " \t\n") }

// Text is what an element shows, with secrets masked. For a field it is the
// value, and for an editor the lines that are drawn.
func (d *DOM) Text(e *Element) string {
	if e.editor != nil {
		return d.secrets.Scrub(e.editor.shown())
	}
	if e.masked && (e.value != "" || e.text.size() > 0 && !e.isLabelable()) {
		return refs.Mask
	}
	return d.secrets.Scrub(d.Contents(e))
}

// Contents is Text without masking, for reading back what was filled in.
func (d *DOM) Contents(e *Element) string {
	switch {
	case e.editor != nil:
		return e.editor.text
	case e.masked && !e.isLabelable():
		return source(e)
	case e.Tag == "select":
		return e.fieldValue()
	case e.Tag == "input" || e.Tag == "textarea":
		return e.value
	case e.keepsSpace() || e.isContentEditable():
		return strings.Trim(string(d.text[e.text.from:e.text.to]), "\n")
	}
	return d.raw(e.text)
}

// Partial says which part of its content an element has, when it is or holds an
// editor or a virtual list that has not drawn all of it. Otherwise it is "".
func (d *DOM) Partial(e *Element) string {
	for inner := range e.all() {
		if inner.editor != nil && inner.editor.partial != "" {
			return inner.editor.partial
		}
		if inner.unreadable {
			return "all but a frame that cannot be read"
		}
	}
	return presentItems(e, true)
}
