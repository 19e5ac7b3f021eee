// Package flow owns the files that users keep beside their app: workflows, which
// it checks, runs and records, and the app's profile with its own commands.
package flow

import (
	"cmp"
	"path/filepath"
	"strings"

	"agent-attach/internal/command"
)

// workflow is a file whose head has been read. Its steps are checked when their parameters are known.
type workflow struct {
	file, name, description string
	params                  []param
	root                    *node
	// sealed says that it runs on the strength of trust, so it may take code from no other file.
	sealed bool
	// derive adds values that follow from the others. It may be nil.
	derive func(arguments)
}

func readWorkflow(file string) (*workflow, error) {
	source, err := command.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return parseWorkflow(file, source)
}

func parseWorkflow(file, source string) (*workflow, error) {
	root, err := parseYAML(file, source)
	if err != nil {
		return nil, err
	}
	if root.shape == list { // the instructions alone
		steps := *root
		steps.key = "instructions"
		root = &node{place: root.place, shape: mapping, items: []*node{&steps}}
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	var p problems
	p.only(root, "a workflow", "version", "name", "description", "params", "target", "url", "timeout", "instructions")
	w := p.workflow(root)
	w.name = cmp.Or(p.text(root.get("name")), stem(file))
	return w, p.err()
}

func (p *problems) workflow(root *node) *workflow {
	if root.get("instructions").blank() {
		p.add(cmp.Or(root.get("instructions"), root).wrong("there are no instructions").
			WithHint(`a workflow has "instructions:" and below it one "- step" a line`))
	}
	return &workflow{file: root.file, description: p.text(root.get("description")), params: p.params(root.get("params")), root: root}
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// plan checks the whole workflow with its arguments, and returns the steps to run.
func (w *workflow) plan(table command.Table, args arguments, getenv func(string) string) ([]*step, error) {
	missing := args.complete(w.params, getenv)
	if w.derive != nil {
		w.derive(args)
	}
	c := &compiler{workflow: w, table: table, args: args, idle: missing != nil, checked: map[string]bool{filepath.Clean(w.file): true}}
	steps := c.compile()
	return steps, cmp.Or(c.err(), missing)
}

// checkInner finds the mistakes of a workflow that this one runs, but for those that depend on its arguments.
func (c *compiler) checkInner(n *node, file string) {
	if c.checked[file] {
		return
	}
	c.checked[file] = true
	w, err := readWorkflow(file)
	if err != nil {
		c.add(n.blame(err))
		return
	}
	inner := &compiler{workflow: w, table: c.table, args: newArguments(), idle: true, checked: c.checked}
	for _, p := range w.params {
		inner.args.values[p.name] = ""
	}
	inner.compile()
	c.problems = append(c.problems, inner.problems...)
}

func (c *compiler) compile() []*step {
	w := c.workflow
	if timeout := w.root.get("timeout"); timeout != nil {
		c.timeout = c.fill(timeout)
		c.check(timeout, command.Step{Command: "list", Values: command.Values{"timeout": {c.timeout}}})
	}
	var steps []*step
	if aim := c.aim(w.root); aim != nil {
		steps = append(steps, &step{place: aim.place, kind: aiming, aim: aim, timeout: c.timeout, overridable: true})
	}
	return append(steps, c.steps(w.root.get("instructions"))...)
}
