package refs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
)

// TargetStore is the state of one target on disk.
type TargetStore struct {
	store *Store
	dir   string
	ahead chan storedRefs
}

func (t *TargetStore) file(kind string) string { return filepath.Join(t.dir, t.store.session+"."+kind) }

// SnapshotHint is the advice for a ref that cannot be used.
const SnapshotHint = "agent-attach snapshot -i"

// Lookup finds one ref. The file has one entry a line, in order, so this is a
// binary search whose cost hardly depends on the size of the last snapshot.
func (t *TargetStore) Lookup(ref int) (Entry, error) {
	f, err := openFile(t.file("refs"))
	if err == nil && !f.Printed && !slices.Contains(f.Shown, ref) {
		f.close()
		err = errMissing
	}
	if errors.Is(err, errMissing) {
		return Entry{}, fault.New(fault.Stale, "%s is not known: no snapshot of this target is stored", Name(ref)).WithHint(SnapshotHint)
	} else if err != nil {
		return Entry{}, err
	}
	defer f.close()
	if ref < 1 || ref > f.Last {
		return Entry{}, fault.New(fault.NotFound, "there is no %s: this target's refs end at %s", Name(ref), Name(f.Last)).WithHint(SnapshotHint)
	}
	reader := bufio.NewReaderSize(nil, 1024)
	// The body starts with a newline, so that every entry comes after one.
	entryAfter := func(offset int) (entry Entry, ok bool) {
		reader.Reset(io.NewSectionReader(f.body, int64(offset), f.Size))
		_, _ = reader.ReadBytes('\n')
		line, _ := reader.ReadBytes('\n')
		ok = json.Unmarshal(line, &entry) == nil
		return entry, ok
	}
	entry, ok := entryAfter(sort.Search(int(f.Size), func(offset int) bool {
		entry, ok := entryAfter(offset)
		return !ok || entry.Ref >= ref
	}))
	if !ok || entry.Ref != ref {
		return Entry{}, fault.New(fault.Stale, "%s is stale: its element left the screen long ago", Name(ref)).WithHint(SnapshotHint)
	}
	entry.Stored = f.written
	return entry, nil
}

// storedRefs is a file of refs, decoded.
type storedRefs struct {
	head    header
	entries []Entry
	// working is a copy of entries, for changing.
	working []Entry
	err     error
}

func (t *TargetStore) readRefs() storedRefs {
	head, body, err := readFile(t.file("refs"))
	entries := make([]Entry, bytes.Count(body, []byte("\n")))
	whole := 0
	for line := range bytes.Lines(bytes.TrimSpace(body)) {
		if entries[whole] = (Entry{}); json.Unmarshal(line, &entries[whole]) == nil {
			whole++
		}
	}
	return storedRefs{head, entries[:whole], slices.Clone(entries[:whole]), err}
}

// ReadAhead decodes the refs for the next UpdateRefs, while the caller waits for the page.
func (t *TargetStore) ReadAhead() {
	ahead := make(chan storedRefs, 1)
	t.ahead = ahead
	go func() { ahead <- t.readRefs() }()
}

// currentRefs is what was read ahead, unless the file has been replaced since.
func (t *TargetStore) currentRefs() storedRefs {
	if ahead := t.ahead; ahead != nil {
		t.ahead = nil
		early := <-ahead
		if now, err := openFile(t.file("refs")); err == nil {
			if now.close(); early.err == nil && now.Stamp == early.head.Stamp {
				return early
			}
		}
	}
	return t.readRefs()
}

// UpdateRefs changes the table of refs under the lock.
func (t *TargetStore) UpdateRefs(ctx context.Context, change func(*Table)) error {
	return t.store.locked(ctx, t.dir, func() error {
		before := t.currentRefs()
		if before.err != nil && !errors.Is(before.err, errMissing) {
			return before.err
		}
		// Even a damaged file tells which numbers are taken, if its first line is whole.
		head := before.head
		table := Table{Last: head.Last, Entries: before.working, Printed: head.Printed, Shown: head.Shown}
		change(&table)
		if before.err == nil && table.Last == head.Last && table.Printed == head.Printed && len(table.Shown) == len(head.Shown) &&
			slices.Equal(before.entries, table.Entries) {
			return nil
		}
		const usualEntry = 350
		body := bytes.NewBuffer(append(make([]byte, 0, usualEntry*len(table.Entries)), '\n'))
		encoder := json.NewEncoder(body)
		for i := range table.Entries {
			if err := encoder.Encode(&table.Entries[i]); err != nil {
				return unwritable(err)
			}
		}
		return writeFile(t.file("refs"), header{Stamp: rand.Uint32(), Last: table.Last, Printed: table.Printed, Shown: table.Shown}, body.Bytes())
	})
}

// Baseline reads the lines that a diff compares with.
func (t *TargetStore) Baseline() ([]string, error) {
	_, body, err := readFile(t.file("baseline"))
	if errors.Is(err, errMissing) {
		return nil, fault.New(fault.NoBaseline, "there is no snapshot of this target to compare with").WithHint(SnapshotHint)
	}
	return strings.FieldsFunc(string(body), func(r rune) bool { return r == '\n' }), err
}

// SaveBaseline replaces the baseline.
func (t *TargetStore) SaveBaseline(ctx context.Context, lines []string) error {
	body := []byte(strings.Join(lines, "\n"))
	if _, stored, err := readFile(t.file("baseline")); err == nil && bytes.Equal(stored, body) {
		return nil
	}
	return t.store.locked(ctx, t.dir, func() error { return writeFile(t.file("baseline"), header{}, body) })
}

// World is an isolated world that an earlier call made in a document. Older
// engines would make a new one for each connection and never free it.
type World struct {
	Doc     string `json:"doc"`
	Name    string `json:"name"`
	Context int    `json:"context"`
	Top     bool   `json:"top,omitempty"` // its frame is the page itself
	// Mac and Engine are the platform, and Chromium's major version if the app tells it.
	Mac    bool `json:"mac,omitempty"`
	Engine int  `json:"engine,omitempty"`
}

// Devices is where earlier calls left the mouse and the keyboard.
type Devices struct {
	X       float64  `json:"x"`
	Y       float64  `json:"y"`
	Placed  bool     `json:"placed,omitempty"`  // whether X and Y were ever set
	Buttons int      `json:"buttons,omitempty"` // held, as in MouseEvent.buttons
	Keys    []string `json:"keys,omitempty"`    // held
}

// Page is what all sessions know about a target.
type Page struct {
	Worlds map[string]World `json:"worlds,omitempty"` // by frame id
	Masked []Key            `json:"masked,omitempty"` // fields that hold or held a secret
	// MaskedLike are the signatures of those fields, by which one that is drawn anew is known.
	MaskedLike []string `json:"maskedLike,omitempty"`
	Devices    Devices  `json:"devices"`
	// Deferring is the top document, if that puts off the layout of what is far from the screen.
	Deferring string `json:"deferring,omitempty"`
}

// Page reads what is known about the target.
func (t *TargetStore) Page() (Page, error) { return readValue[Page](filepath.Join(t.dir, "page")) }

// UpdatePage changes it under the lock.
func (t *TargetStore) UpdatePage(ctx context.Context, change func(*Page)) error {
	return t.store.locked(ctx, t.dir, func() error { return updateValue(filepath.Join(t.dir, "page"), change) })
}

// LockInput keeps other processes from sending input to the target, which has
// only one mouse and one focus.
func (t *TargetStore) LockInput(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, t.dir, filepath.Join(t.dir, "input"))
}

// Source is where the roles and names of a document's last snapshot came from.
type Source struct {
	Doc     string `json:"doc"`
	Derived bool   `json:"derived,omitempty"` // from the markup rather than from Chromium
	Forced  bool   `json:"forced,omitempty"`  // because the user said so
	// PlainTags are the document's custom elements that give themselves no role.
	PlainTags []string `json:"plainTags,omitempty"`
}

// Equal reports whether saving other would change nothing.
func (s Source) Equal(other Source) bool {
	return s.Doc == other.Doc && s.Derived == other.Derived && s.Forced == other.Forced && len(s.PlainTags) == len(other.PlainTags)
}

// Source reads the session's source for this target.
func (t *TargetStore) Source() (Source, error) { return readValue[Source](t.file("source")) }

// SaveSource replaces it.
func (t *TargetStore) SaveSource(ctx context.Context, source Source) error {
	return t.store.locked(ctx, t.dir, func() error { return updateValue(t.file("source"), func(s *Source) { *s = source }) })
}
