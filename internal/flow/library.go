package flow

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

// library is the folders in which workflows are known by name.
type library []string

// Listed is a workflow in the output of run --list.
type Listed struct {
	Name        string        `json:"name"`
	Description string        `json:"description,omitempty"`
	File        string        `json:"file"`
	Params      []ListedParam `json:"params,omitempty"`
	Problem     string        `json:"problem,omitempty"`

	workflow *workflow
	err      error
}

// ListedParam is a parameter of a listed workflow.
type ListedParam struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Default     string `json:"default,omitempty"`
	Required    bool   `json:"required"`
	Secret      bool   `json:"secret"`
}

// Listing is the result of run --list.
type Listing struct {
	Workflows []Listed `json:"workflows"`
}

// Kind implements command.Result.
func (Listing) Kind() string { return "workflows" }

func (l Listing) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, w := range l.Workflows {
		usage := w.Name
		for _, p := range w.Params {
			if p.Required {
				usage += " " + p.Name + "=…"
			} else {
				usage += " [" + p.Name + "=…]"
			}
		}
		_, _ = table.Write([]byte(caption(usage) + "\t" + caption(cmp.Or(w.Problem, w.Description)) + "\t" + caption(w.File) + "\n"))
	}
	_ = table.Flush() // a strings.Builder never fails
	return strings.TrimSuffix(out.String(), "\n")
}

// caption makes text from a file safe for a line of help or of a table.
func caption(text string) string {
	const longest = 200
	return render.Plain(render.Shorten(render.Flatten(text), longest))
}

func listed(file string, w *workflow, err error) Listed {
	if err != nil {
		return Listed{Name: stem(file), File: file, Problem: err.Error(), err: err}
	}
	entry := Listed{Name: w.name, Description: w.description, File: file, workflow: w}
	for _, p := range w.params {
		shown := ListedParam{Name: p.spelling, Description: p.description, Required: p.required, Secret: p.secret}
		if !p.secret {
			shown.Default = p.fallback
		}
		entry.Params = append(entry.Params, shown)
	}
	return entry
}

func isYAML(file string) bool {
	ending := strings.ToLower(filepath.Ext(file))
	return ending == ".yaml" || ending == ".yml"
}

func (l library) list() []Listed {
	builtin, err := openRepoWorkflow()
	all := []Listed{listed(builtinFile, builtin, err)}
	for _, folder := range l {
		entries, _ := os.ReadDir(folder) // most projects have only one of the folders
		for _, entry := range entries {
			if !entry.IsDir() && isYAML(entry.Name()) && stem(entry.Name()) != profileStem {
				file := filepath.Join(folder, entry.Name())
				w, err := readWorkflow(file)
				all = append(all, listed(file, w, err))
			}
		}
	}
	return all
}

// open reads the workflow that run was given: a file, a name, or - for standard input.
func (l library) open(c *command.Call, what string) (*workflow, error) {
	if what == "-" {
		if c.Stdin == nil {
			return nil, fault.New(fault.Usage, "standard input is not free here").WithHint("name a file")
		}
		source, err := command.ReadText(c.Stdin, "standard input")
		if err != nil {
			return nil, err
		}
		return parseWorkflow("stdin", source)
	}
	if info, err := os.Stat(what); err == nil && !info.IsDir() {
		return readWorkflow(what)
	}
	found := slices.DeleteFunc(l.list(), func(w Listed) bool {
		return !slices.Contains([]string{normal(w.Name), normal(stem(w.File)), normal(filepath.Base(w.File))}, normal(what))
	})
	switch len(found) {
	case 0:
		return nil, fault.New(fault.BadFile, "there is no file or workflow %q", what).WithHint("agent-attach run --list")
	case 1:
		return found[0].workflow, found[0].err
	}
	err := fault.New(fault.Usage, "%d workflows are called %q", len(found), what).WithHint("name the file")
	for _, w := range found {
		err.Details = append(err.Details, w.File)
	}
	return nil, err
}
