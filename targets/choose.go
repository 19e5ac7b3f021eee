package targets

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"agent-attach/internal/fault"
)

const listHint = "agent-attach list"

// A shorter piece of an id would match by chance when a word was meant.
const shortestPrefix = 4

// Find returns the one target that query names: by id or name, by whole title
// or URL, or by a piece of any of them, in that order.
func (a *App) Find(query string) (Target, error) {
	lower := folded(query)
	has := func(text string) bool { return strings.Contains(folded(text), lower) }
	piece := func(t Target) bool {
		return !a.Profile.reserves(query) && (has(t.Title) || has(t.URL) ||
			len(query) >= shortestPrefix && strings.HasPrefix(strings.ToLower(t.ID), lower))
	}
	for _, matches := range []func(Target) bool{
		func(t Target) bool { return strings.EqualFold(t.ID, query) || folded(t.Name) == lower },
		func(t Target) bool { return t.Title == query || t.URL == query },
		func(t Target) bool { return folded(t.Title) == lower },
		func(t Target) bool { return piece(t) && !t.isDevTools() },
		piece,
	} {
		switch found := a.where(matches); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Target{}, unclear(found, "%q matches %d targets", query, len(found))
		}
	}
	return Target{}, fault.New(fault.NoTarget, "no target matches %q", query).
		WithDetails(describe(a.Targets)...).WithHint(listHint)
}

// folded is text without its letter case, and with accents in one of their two encodings.
func folded(text string) string { return strings.ToLower(norm.NFC.String(text)) }

// FindURL returns the one target whose URL is, or else has, a piece of text.
func (a *App) FindURL(piece string) (Target, error) {
	found := a.where(func(t Target) bool { return t.URL == piece })
	if len(found) == 0 {
		found = a.where(func(t Target) bool { return !t.isDevTools() && hasPiece(t.URL, piece) })
	}
	switch len(found) {
	case 0:
		return Target{}, fault.New(fault.NoTarget, "no target's URL has %q", piece).
			WithDetails(describe(a.Targets)...).WithHint("url chooses among the targets that are open, and never navigates")
	case 1:
		return found[0], nil
	}
	return Target{}, unclear(found, "the URLs of %d targets have %q", len(found), piece)
}

// hasPiece does not take a number for the start of a longer one: tabId=tab-1 is not in tabId=tab-10.
func hasPiece(url, piece string) bool {
	const digits = "0123456789"
	if strings.TrimRight(piece, digits) == piece {
		return strings.Contains(url, piece)
	}
	return slices.ContainsFunc(strings.Split(url, piece)[1:], func(rest string) bool { return strings.TrimLeft(rest, digits) == rest })
}

// Candidates are the targets that can be the default.
func (a *App) Candidates() []Target {
	return a.where(func(t Target) bool { return !t.isDevTools() })
}

// Default chooses among the candidates: the only one, the app's active tab, or
// the largest visible one. It passes over targets that did not answer the
// survey.
func (a *App) Default(survey Survey) (Target, error) {
	candidates := a.Candidates()
	switch {
	case len(candidates) == 0:
		return Target{}, fault.New(fault.NoTarget, "the app on %s has no window yet", a.Endpoint).
			WithHint("agent-attach wait --app")
	case len(candidates) == 1:
		return candidates[0], nil
	case survey.Active != "":
		return a.Find(survey.Active)
	}
	largest := 0
	for _, t := range candidates {
		if view := survey.Views[t.ID]; view.State == Visible {
			largest = max(largest, view.Area)
		}
	}
	best := slices.DeleteFunc(slices.Clone(candidates), func(t Target) bool {
		return survey.Views[t.ID].State != Visible || survey.Views[t.ID].Area != largest
	})
	switch len(best) {
	case 0:
		return Target{}, unclear(candidates, "none of the app's %d targets is visible", len(candidates))
	case 1:
		return best[0], nil
	}
	return Target{}, unclear(best, "%d targets are visible and of the same size", len(best))
}

func unclear(among []Target, format string, args ...any) error {
	return fault.New(fault.AmbiguousTarget, format, args...).WithDetails(describe(among)...).
		WithHint("choose one with --target %[1]s, or keep it with: agent-attach use %[1]s", among[0].ID[:min(8, len(among[0].ID))])
}
