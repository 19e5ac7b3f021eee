package page

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"agent-attach/refs"
)

const (
	// echoTime is how long the app may take to show what was typed, as over ssh.
	echoTime = 3 * time.Second
	// shortestSecret is the length of a PIN. Fewer keys are a shortcut or a "y".
	shortestSecret = 4
)

// entry is text that went where nothing marks a password: into a terminal, a
// prompt, or a control that the app draws itself. What gives a password away
// there is that the app does not show it, so the text is secret until it has.
type entry struct {
	heard
	before       *Screen   // from before its first key
	after        time.Time // when the last entry in a terminal before it ended
	began, since time.Time // its first key and its last
	prompts      []string  // patterns
	open         bool      // more keys may follow
	shown        bool
	echoed       bool // a terminal showed the first keys as they came, so it does not take them for a password
}

func (e *entry) text() string { return e.Texts[len(e.Texts)-1] }

// noteEntry follows the entries through a message, and reports whether that is one of theirs.
func (r *recorder) noteEntry(message heard) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if message.Type == "changed" {
		return false
	}
	if count := len(r.entries); count > 0 && r.entries[count-1].open {
		last := r.entries[count-1]
		// Each key sends the whole text so far, with the time of the first.
		if last.open = message.Type == "type" && message.At == last.At && message.place == last.place; last.open {
			last.heard, last.since, last.shown = message, time.Now(), false
			return true
		}
		if last.Kind == kindTerminal {
			r.entered = time.Now()
		}
	}
	if message.Type != "type" && message.Type != "dialog" {
		return false
	}
	r.entries = append(r.entries, &entry{heard: message, after: r.entered, began: time.Now(), since: time.Now(), open: message.Type == "type"})
	return true
}

// reportEntries reports those of which it is known whether the app showed them, or at the end all.
func (r *recorder) reportEntries(now *Screen, ended bool, report func(Gesture)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool {
		if e.before == nil {
			e.before = r.before
			e.notePrompts(e.before)
		}
		if e.look(r.before, now); e.open {
			e.notePrompts(now)
		}
		awaited := !e.shown && time.Since(e.since) < echoTime
		if r.stale = r.stale || awaited; !ended && (awaited || e.open) { // a canvas changes unheard
			return false
		}
		if g, _ := gestureOf(e.heard, subject{label: e.Name}, subject{}); e.Type == "dialog" || e.text() != "" {
			if g.Secret = !e.shown; g.Secret {
				delete(g.Values, "text")
				delete(g.Values, "dialog-text")
			}
			report(g)
		}
		return true
	})
}

// look sees whether the text has appeared, since its first key or since the last reading.
func (e *entry) look(last, now *Screen) {
	text := []rune(e.text())
	if e.shown = e.shown || e.echoed || e.Kind == kindCode || len(text) < shortestSecret; e.shown || e.before == nil || now == nil {
		return
	}
	if e.Kind != kindTerminal {
		e.shown = e.appeared(spelled(text), now, e.before, last)
		return
	}
	// Output can be the same word as a password, as that of whoami is. So an echo
	// has to follow the prompt on its line, or to come while the keys do.
	echoes := func(pattern string) bool {
		return e.open && last.began.After(e.began) && e.appeared(pattern, now, last) ||
			len(e.prompts) > 0 && e.appeared(`(?:\n|\x00)(?:`+strings.Join(e.prompts, "|")+`) *`+pattern, now, e.before, last)
	}
	// A command such as clear is gone with its Enter, and a reading is some keys behind.
	const behind = 6
	for length := len(text); e.open && !e.echoed && length >= max(shortestSecret-1, len(text)-behind); length-- {
		e.echoed = echoes(spelled(text[:length]) + `$`)
	}
	e.shown = e.echoed || echoes(spelled(text)+`(?:\s|$)`) // the password "root" is not echoed by the prompt root@host
}

// notePrompts keeps the lines of a reading after which the text may be echoed. A reading
// from before the last entry ended can have half of that for a line, such as the su of "su root".
func (e *entry) notePrompts(screen *Screen) {
	if screen == nil || e.Kind != kindTerminal || e.echoed || screen.began.Before(e.after) {
		return
	}
	for _, terminal := range screen.Root.Filter(func(n *refs.Node) bool { return n.Is("terminal") }) {
		lines := slices.DeleteFunc(strings.Split(terminal.Value, "\n"), func(line string) bool { return line == "" })
		const lowest = 2 // there may be a status line below the prompt
		for _, line := range lines[max(0, len(lines)-lowest):] {
			e.prompts = withNew(e.prompts, []string{regexp.QuoteMeta(line)})
		}
	}
}

// spelled is a pattern for a text, however it is wrapped.
func spelled(text []rune) string {
	var letters []string
	for _, letter := range text {
		if !unicode.IsSpace(letter) {
			letters = append(letters, regexp.QuoteMeta(string(letter)))
		}
	}
	return strings.Join(letters, `\s*`)
}

// appeared reports whether a pattern matches in more places than it did in one of some earlier readings.
func (e *entry) appeared(pattern string, now *Screen, earlier ...*Screen) bool {
	shows, err := regexp.Compile(pattern)
	if err != nil {
		return false
	}
	count := func(screen *Screen) (places int) {
		for n := range screen.Root.All() {
			if e.Kind != kindTerminal || n.Is("terminal") {
				places += len(shows.FindAllStringIndex(n.Name+"\x00"+n.Value, -1))
			}
		}
		return places
	}
	places := count(now)
	return slices.ContainsFunc(earlier, func(screen *Screen) bool { return places > count(screen) })
}
