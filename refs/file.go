package refs

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/internal/fault"
)

// Version is the format of the files in the store.
const Version = 1

// header is the first line of every file.
type header struct {
	Version int   `json:"version"`
	Size    int64 `json:"size"` // of the rest, which shows a file that was cut short
	// Of a file of refs; see Table. Stamp is new with each write.
	Stamp   uint32 `json:"stamp,omitempty"`
	Last    int    `json:"last,omitempty"`
	Printed bool   `json:"printed,omitempty"`
	Shown   []int  `json:"shown,omitempty"`
}

// errMissing stands for a file that is absent or damaged. Either way the next
// write replaces it.
var errMissing = errors.New("not in the store")

type file struct {
	header
	body    *io.SectionReader
	close   func()
	written time.Time
}

// openFile fills in the header whenever it is readable, even with errMissing.
func openFile(path string) (file, error) {
	handle, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{}, errMissing
	} else if err != nil {
		return file{}, fault.New(fault.State, "cannot read state: %w", err).
			WithHint("set AGENT_ATTACH_STATE_DIR to a folder of your own")
	}
	f := file{close: func() { _ = handle.Close() }}
	line, _ := bufio.NewReaderSize(handle, 256).ReadBytes('\n')
	info, err := handle.Stat()
	switch {
	case err != nil || json.Unmarshal(line, &f.header) != nil:
		err = errMissing
	case f.Version > Version:
		err = fault.New(fault.State, "%s was written by a newer agent-attach (format %d)", path, f.Version).
			WithHint("upgrade, or set AGENT_ATTACH_STATE_DIR to another folder")
	case info.Size() != int64(len(line))+f.Size:
		err = errMissing
	}
	if err != nil {
		f.close()
		return f, err
	}
	f.body, f.written = io.NewSectionReader(handle, int64(len(line)), f.Size), info.ModTime()
	return f, nil
}

func readFile(path string) (header, []byte, error) {
	f, err := openFile(path)
	if err != nil {
		return f.header, nil, err
	}
	defer f.close()
	body := make([]byte, f.Size)
	if _, err := io.ReadFull(f.body, body); err != nil {
		return f.header, nil, errMissing
	}
	return f.header, body, nil
}

// writeFile replaces a file atomically. The caller holds the lock, so one
// temporary name will do, and a killed process leaves at most that behind.
func writeFile(path string, head header, body []byte) error {
	head.Version, head.Size = Version, int64(len(body))
	line, err := json.Marshal(head)
	if err != nil {
		return unwritable(err)
	}
	temporary := path + ".new"
	handle, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		_, err = io.Copy(handle, io.MultiReader(bytes.NewReader(append(line, '\n')), bytes.NewReader(body)))
		err = cmp.Or(err, handle.Close())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return unwritable(err)
	}
	return nil
}

func readValue[T any](path string) (T, error) {
	var value, zero T
	_, body, err := readFile(path)
	if err != nil && !errors.Is(err, errMissing) {
		return zero, err
	}
	if json.Unmarshal(body, &value) != nil {
		return zero, nil //nolint:nilerr // a damaged file counts as an absent one
	}
	return value, nil
}

func updateValue[T any](path string, change func(*T)) error {
	value, err := readValue[T](path)
	if err != nil {
		return err
	}
	change(&value)
	body, err := json.Marshal(value)
	if err != nil {
		return unwritable(err)
	}
	return writeFile(path, header{}, body)
}
