package intent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
	"agent-attach/targets"
)

const memoryVersion = 1

// Lesson is a step that failed, and what worked in its place. It has no text that was entered.
type Lesson struct {
	Command string `json:"command"`
	Element string `json:"element"`
	Why     string `json:"why"`
	Instead string `json:"instead,omitempty"`
}

func (l Lesson) String() string {
	text := l.Command + " " + l.Element + " " + l.Why
	if l.Instead != "" {
		text += "; what worked instead: " + l.Instead
	}
	return text
}

// Notebook is the memory of one page of one app, as it is stored.
type Notebook struct {
	Version int      `json:"version"`
	App     string   `json:"app"`
	Lessons []Lesson `json:"lessons"`
}

// appName tells an app's page from others across restarts, ports and upgrades.
func appName(ctx context.Context, app *targets.App, target targets.Target) string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	version, _ := app.Endpoint.Version(ctx) // the URL alone will do
	var parts []string
	for word := range strings.FieldsSeq(version.UserAgent) {
		if product, _, found := strings.Cut(word, "/"); found && !among(product, "Mozilla AppleWebKit Chrome HeadlessChrome Safari Electron") {
			parts = append(parts, product)
		}
	}
	if u, err := url.Parse(target.URL); err == nil {
		parts = append(parts, u.Scheme+"://"+u.Hostname()+path.Clean("/"+u.Path))
	}
	return strings.Join(parts, " ")
}

func memoryDir(c *command.Call) (string, error) {
	root, err := c.StateDir()
	return filepath.Join(root, "intent-memory"), err
}

func notebookPath(dir, app string) string {
	sum := sha256.Sum256([]byte(app))
	return filepath.Join(dir, fmt.Sprintf("%x.json", sum[:8]))
}

// readNotebook takes a file that is absent or damaged for an empty one.
func readNotebook(file string) (Notebook, error) {
	var book Notebook
	if text, err := command.ReadFile(file); err != nil || json.Unmarshal([]byte(text), &book) != nil && book.Version <= memoryVersion {
		return Notebook{}, nil // the next lesson replaces it
	}
	if book.Version > memoryVersion {
		return Notebook{}, fault.New(fault.State, "%s was written by a newer agent-attach (format %d)", file, book.Version).WithHint("upgrade, or run: agent-attach memory clear")
	}
	return book, nil
}

// memory is what one task knows and learns. A nil one does neither.
type memory struct {
	vars      *variables
	file, app string
	known     []Lesson
	learnt    []Lesson
	// disproved are the steps that worked this time, whatever was known.
	disproved []Lesson
}

func openMemory(ctx context.Context, t *task) *memory {
	dir, err := memoryDir(t.call)
	if t.call.Bool("no-memory") || err != nil {
		return nil
	}
	m := &memory{vars: t.vars, app: appName(ctx, t.current.app, t.current.target)}
	m.file = notebookPath(dir, m.app)
	book, err := readNotebook(m.file)
	if err != nil {
		t.call.Note(err.Error())
		return nil
	}
	m.known = book.Lessons
	return m
}

func (m *memory) element(n *refs.Node) string { return m.vars.concealLine(render.Describe(n.Identity)) }

// about lists the latest lessons whose element is on a screen.
func (m *memory) about(s *screen) []Lesson {
	const most = 3
	if m == nil || len(m.known) == 0 {
		return nil
	}
	present := map[string]bool{}
	for _, n := range s.reachable(operable) {
		present[m.element(n)] = true
	}
	lessons := slices.DeleteFunc(slices.Clone(m.known), func(l Lesson) bool { return !present[l.Element] })
	return lessons[max(0, len(lessons)-most):]
}

func (m *memory) failed(a action, why string) {
	if n := a.nodes["locator"]; m != nil && n != nil {
		m.learnt = append(m.learnt, Lesson{Command: a.command, Element: m.element(n), Why: why})
	}
}

func (m *memory) worked(a action) {
	if m == nil {
		return
	}
	step := Lesson{Command: a.command, Element: a.value("key")}
	if n := a.nodes["locator"]; n != nil {
		step.Element = m.element(n)
	}
	for i := range m.learnt {
		if m.learnt[i].Instead == "" {
			m.learnt[i].Instead = strings.TrimSpace(step.Command + " " + step.Element)
		}
	}
	m.disproved = append(m.disproved, step)
}

// save adds what was learnt. What came after a failure only counts as having worked if the goal was met.
func (m *memory) save(ctx context.Context, met bool) error {
	const mostLessons = 100
	if m == nil {
		return nil
	}
	outdated := func(old Lesson) bool {
		return slices.ContainsFunc(slices.Concat(m.learnt, m.disproved), func(l Lesson) bool { return l.Command == old.Command && l.Element == old.Element })
	}
	if len(m.learnt) == 0 && !slices.ContainsFunc(m.known, outdated) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(m.file), "lock"), flock.SetPermissions(0o600))
	err := os.MkdirAll(filepath.Dir(m.file), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("what was learnt is not kept: %w", err)
	}
	defer func() { _ = lock.Unlock() }()
	book, err := readNotebook(m.file)
	if err != nil {
		return err
	}
	lessons := slices.DeleteFunc(book.Lessons, outdated)
	for _, lesson := range m.learnt {
		if !met {
			lesson.Instead = ""
		}
		if !slices.Contains(lessons, lesson) {
			lessons = append(lessons, lesson)
		}
	}
	data, err := json.MarshalIndent(Notebook{memoryVersion, m.app, lessons[max(0, len(lessons)-mostLessons):]}, "", "  ")
	if err == nil {
		err = command.WriteFile(m.file, append(data, '\n'))
	}
	if err != nil {
		return err
	}
	return os.Chmod(m.file, 0o600)
}
