package page

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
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
	before *Screen // from before its first key
	since  time.Time
	open   bool // more keys may follow
	shown  bool
	echoed bool // a terminal showed the first keys as they came, so it does not take them for a password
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
	}
	if message.Type != "type" && message.Type != "dialog" {
		return false
	}
	r.entries = append(r.entries, &entry{heard: message, since: time.Now(), open: message.Type == "type"})
	return true
}

// reportEntries reports those of which it is known whether the app showed them, or at the end all.
func (r *recorder) reportEntries(now *Screen, ended bool, report func(Gesture)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool {
		if e.before == nil {
			e.before = r.before
		}
		e.look(r.before, now)
		awaited := !e.shown && time.Since(e.since) < echoTime
		if r.stale = r.stale || awaited; !ended && (awaited || e.open) { // a canvas changes unheard
			return false
		}
		if g, _ := gestureOf(e.heard, subject{}, subject{}); e.Type == "dialog" || e.text() != "" {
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
	appeared := func(text []rune, ending string) bool {
		count := e.counter(text, ending)
		return count(now) > min(count(e.before), count(last))
	}
	if e.Kind != kindTerminal {
		e.shown = appeared(text, "")
		return
	}
	// A command such as clear is gone with its Enter, and a reading is some keys behind.
	const behind = 6
	for length := len(text); e.open && !e.echoed && length >= max(shortestSecret-1, len(text)-behind); length-- {
		e.echoed = appeared(text[:length], `$`)
	}
	e.shown = e.echoed || appeared(text, `(?:\s|$)`) // the password "root" is not echoed by the prompt root@host
}

// counter counts the places that show a text, however it is wrapped. ending is a pattern for what follows it.
func (e *entry) counter(text []rune, ending string) func(*Screen) int {
	var letters []string
	for _, letter := range text {
		if !unicode.IsSpace(letter) {
			letters = append(letters, regexp.QuoteMeta(string(letter)))
		}
	}
	shows, err := regexp.Compile(strings.Join(letters, `\s*`) + ending)
	return func(screen *Screen) (count int) {
		for n := range screen.Root.All() {
			if err == nil && (e.Kind != kindTerminal || n.Is("terminal")) {
				count += len(shows.FindAllStringIndex(n.Name+"\x00"+n.Value, -1))
			}
		}
		return count
	}
}
