package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"agent-attach/internal/fault"
)

// MaxText is the size of the largest text or file that is read, in bytes.
const MaxText = 16 << 20

// ReadFile reads a text file that a user wrote.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.New(fault.BadFile, "cannot %w", err)
	}
	defer func() { _ = file.Close() }()
	return ReadText(file, path)
}

// ReadText reads UTF-8, or UTF-16 with a byte order mark. name is for messages.
func ReadText(from io.Reader, name string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(decoded(from), MaxText+1))
	switch {
	case err != nil:
		return "", fault.New(fault.BadFile, "cannot read %s: %w", name, err)
	case len(data) > MaxText:
		return "", fault.New(fault.BadFile, "%s is larger than %d MB", name, MaxText>>20)
	}
	if err := checkText(data, name); err != nil {
		return "", err
	}
	return string(data), nil
}

func decoded(from io.Reader) io.Reader {
	return transform.NewReader(from, unicode.BOMOverride(transform.Nop))
}

func checkText(data []byte, name string) error {
	if !utf8.Valid(data) || slices.Contains(data, 0) {
		return fault.New(fault.BadFile, "%s is not UTF-8 text", name).WithHint("save it as UTF-8")
	}
	return nil
}

// writePicture returns the path, which is a new private one with an ending if it was "".
func writePicture(path, ending string, data []byte) (string, error) {
	if path != "" {
		return path, WriteFile(path, data)
	}
	file, err := os.CreateTemp("", "agent-attach-*"+ending)
	if err == nil {
		err = finish(file, data)
	}
	if err != nil {
		return "", fault.New(fault.BadFile, "cannot save the picture: %w", err).WithHint("give a path")
	}
	return file.Name(), nil
}

// WriteFile saves a file that the user named, whole or not at all, and makes its folder if need be.
func WriteFile(path string, data []byte) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	mode := os.FileMode(0o666)
	existing, err := os.Stat(path)
	if err == nil {
		mode = existing.Mode().Perm()
	}
	if err == nil && !existing.Mode().IsRegular() { // such as a pipe, which cannot be replaced
		err = os.WriteFile(path, data, mode)
	} else if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil { //nolint:gosec // the user's umask decides
		err = replace(path, data, mode)
	}
	if err != nil {
		return fault.New(fault.BadFile, "cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

func replace(path string, data []byte, mode os.FileMode) error {
	file, err := os.OpenFile(fmt.Sprintf("%s.%d.new", path, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = finish(file, data); err == nil {
		err = os.Rename(file.Name(), path)
	}
	return err
}

// finish writes and closes a new file, and removes it if that fails.
func finish(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
