package refs

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Mask stands in for a secret, whatever its length.
const Mask = "••••"

// Secrets are the values that must reach no output. They are never stored. The
// zero value is ready, and safe for concurrent use.
type Secrets struct {
	mu     sync.Mutex
	values []string // longest first, so that none is left half masked
}

// Add makes a value secret.
func (s *Secrets) Add(value string) {
	if value == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Also as a quoted string, a URL, markup or a name would have it.
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value)
	quoted := strconv.Quote(value)
	for _, form := range []string{
		value, quoted[1 : len(quoted)-1], query, component, url.PathEscape(value), markup, strings.ReplaceAll(markup, `"`, "&quot;"), strings.Join(strings.Fields(value), " "),
	} {
		if form != "" && !slices.Contains(s.values, form) {
			s.values = append(s.values, form)
		}
	}
	slices.SortFunc(s.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Scrub masks the secrets in a page's own text. It spares those that are short
// or plain words: masking "admin" wherever the app happens to say it would give
// the secret away, and change the names of controls.
func (s *Secrets) Scrub(text string) string {
	return s.replace(text, func(value string) bool {
		return len(value) >= 12 || len(value) >= 6 && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	})
}

// ScrubAll masks every secret, for text that may have been made from one.
func (s *Secrets) ScrubAll(text string) string {
	return s.replace(text, func(string) bool { return true })
}

func (s *Secrets) replace(text string, which func(string) bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range s.values {
		if which(value) {
			text = strings.ReplaceAll(text, value, Mask)
		}
	}
	return text
}
