package targets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
)

// Target is a window, a view or a webview of the app, or a Node process.
type Target struct {
	Name  string `json:"name"` // from the profile, or else the start of the id
	ID    string `json:"id"`
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Named says that Name comes from the profile, so it outlives a restart.
	Named  bool `json:"-"`
	socket string
}

// IsNode reports whether the target is a Node inspector, which has no page.
func (t Target) IsNode() bool { return t.Type == "node" }

// IsWebview reports whether the target is a guest in the window of another.
func (t Target) IsWebview() bool { return t.Type == "webview" }

func (t Target) isDevTools() bool {
	return strings.HasPrefix(t.URL, "devtools://") || strings.HasPrefix(t.URL, "chrome-devtools://") ||
		strings.Contains(t.URL, "/devtools/inspector.html?") // as Electrobun opens it
}

// String describes the target on one line, for lists of candidates.
func (t Target) String() string { return fmt.Sprintf("%s %s %q %q", t.Name, t.Type, t.Title, t.URL) }

// App is a running app as one reading of its target list shows it.
type App struct {
	Endpoint Endpoint
	Profile  Profile
	Targets  []Target
	ListedAt time.Time
	Tap      cdp.Tap // sees the traffic of every connection; may be nil
	pool     *Pool
}

// list reads the app's targets. Workers, frames and the browser's own
// furniture are not targets.
func (p *Pool) list(ctx context.Context, endpoint Endpoint, profile Profile, tap cdp.Tap) (*App, error) {
	app := &App{Endpoint: endpoint, Profile: profile, ListedAt: time.Now(), Tap: tap, pool: p}
	var listed []struct {
		ID     string `json:"id"`
		Type   string `json:"type"`
		Title  string `json:"title"`
		URL    string `json:"url"`
		Socket string `json:"webSocketDebuggerUrl"`
	}
	link, err := endpoint.get(ctx, "/json/list", &listed)
	if err != nil {
		return nil, err
	}
	p.leaveSpare(endpoint, link)
	for _, entry := range listed {
		if entry.ID == "" || !isView(entry.Type, entry.URL) {
			continue
		}
		t := Target{ID: entry.ID, Type: entry.Type, Title: titleOf(entry.Title, entry.URL), URL: entry.URL, socket: entry.Socket}
		if t.Name = profile.nameOf(t); t.Name != "" {
			t.Named = true
		} else {
			t.Name = t.ID[:min(len(t.ID), 8)]
		}
		app.Targets = append(app.Targets, t)
	}
	slices.SortFunc(app.Targets, inListOrder)
	return app, nil
}

// titleOf undoes the escaping for Chromium's own HTML listing. A page without a title is
// listed under its URL, of which the query is dropped here, since it may hold a credential.
func titleOf(listed, url string) string {
	title := html.UnescapeString(listed)
	if end := strings.IndexAny(title, "?#"); end > 0 && strings.Contains(url, title[:end+1]) {
		return title[:end]
	}
	return title
}

func isView(kind, url string) bool {
	if kind == "other" {
		return !strings.HasPrefix(url, "chrome://")
	}
	return slices.Contains([]string{"page", "webview", "app", "node"}, kind)
}

// inListOrder is stable where the app's own order is not: named targets first,
// and tab-2 before tab-10.
func inListOrder(a, b Target) int {
	if a.Named != b.Named {
		if a.Named {
			return -1
		}
		return 1
	}
	if !a.Named {
		return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.ID, b.ID))
	}
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	return cmp.Or(cmp.Compare(stem(a.Name), stem(b.Name)), cmp.Compare(len(a.Name), len(b.Name)),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
}

// Dial makes a connection of the caller's own to one of the app's targets.
func (a *App) Dial(ctx context.Context, t Target) (*cdp.Conn, error) {
	conn, err := a.Endpoint.open(ctx, a.pool.takeSpare(a.Endpoint), a.Endpoint.socket(t.socket, "/devtools/page/"+t.ID), a.Tap)
	switch {
	case errors.Is(err, cdp.ErrRejected):
		return nil, fault.New(fault.TargetGone, "cannot attach to %s: %w", t.Name, err).WithHint(listHint)
	case err != nil:
		return nil, a.Endpoint.unreachable(ctx, err)
	}
	return conn, nil
}

// ByID finds a target by its whole id.
func (a *App) ByID(id string) (Target, bool) {
	i := slices.IndexFunc(a.Targets, func(t Target) bool { return t.ID == id })
	if i < 0 {
		return Target{}, false
	}
	return a.Targets[i], true
}

// Several reports whether the target that a command uses needs naming.
func (a *App) Several() bool { return len(a.Targets) > 1 }

func (a *App) where(keep func(Target) bool) []Target {
	return slices.DeleteFunc(slices.Clone(a.Targets), func(t Target) bool { return !keep(t) })
}

func describe(list []Target) []string {
	lines := make([]string, len(list))
	for i, t := range list {
		lines[i] = t.String()
	}
	return lines
}
