package intent

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

// Memories is the result of memory list.
type Memories struct {
	Apps []Notebook `json:"apps"`
}

// Kind implements command.Result.
func (Memories) Kind() string { return "memory" }

func (m Memories) String() string {
	var lines []string
	for _, book := range m.Apps {
		lines = append(lines, render.Quote(book.App))
		for _, lesson := range book.Lessons {
			lines = append(lines, "  "+lesson.String())
		}
	}
	if lines == nil {
		return "(nothing has been learnt)"
	}
	return strings.Join(lines, "\n")
}

// notebooksOf lists the files of the call's app, or with --all of every app. They need not exist.
func notebooksOf(ctx context.Context, c *command.Call) (files []string, err error) {
	dir, err := memoryDir(c)
	if err != nil {
		return nil, err
	}
	if c.Bool("all") {
		entries, _ := os.ReadDir(dir) // absent until something is learnt
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".json" {
				files = append(files, filepath.Join(dir, entry.Name()))
			}
		}
		return files, nil
	}
	app, err := c.App(ctx)
	if err != nil {
		return nil, fault.From(err).WithHint("start the app, or add --all for the memory of every app")
	}
	for _, target := range app.Targets {
		files = append(files, notebookPath(dir, appName(ctx, app, target)))
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func listMemory(ctx context.Context, c *command.Call) (command.Result, error) {
	files, err := notebooksOf(ctx, c)
	if err != nil {
		return nil, err
	}
	result := Memories{Apps: []Notebook{}}
	for _, file := range files {
		if book, err := readNotebook(file); err != nil {
			return nil, err
		} else if len(book.Lessons) > 0 {
			result.Apps = append(result.Apps, book)
		}
	}
	return result, nil
}

func clearMemory(ctx context.Context, c *command.Call) (command.Result, error) {
	files, err := notebooksOf(ctx, c)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, file := range files {
		book, _ := readNotebook(file)
		if err := os.Remove(file); err != nil && !os.IsNotExist(err) {
			return nil, fault.New(fault.State, "cannot %w", err)
		}
		count += len(book.Lessons)
	}
	return command.Action{Summary: "Forgot " + render.Count(count, "lesson")}, nil
}
