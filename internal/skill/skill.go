// Package skill owns the commands that print and install the embedded agent skill.
package skill

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/skills"
)

// Commands are this package's entries of the table.
func Commands() command.Table {
	return command.Table{{
		Name: "skills show", Group: command.GroupOther, ForUser: true, Summary: "print the skill that teaches an agent this tool, or one of its references",
		Examples: []string{"skills show", "skills show hosts"},
		Args:     []command.Param{{Name: "page", Optional: true, Help: "commands, hosts or testing"}},
		Run:      show,
	}, {
		Name: "skills install", Group: command.GroupOther, ForUser: true, Summary: "copy the skill to where coding agents look for skills",
		Help:     "That is .claude/skills and .agents/skills in the current folder. An older copy is updated, unless it has been edited.",
		Examples: []string{"skills install", "skills install --user", "skills install .github/skills"},
		Args:     []command.Param{{Name: "folder", Value: "DIR", Optional: true, Help: "another folder of skills, in place of those two"}},
		Options: []command.Param{
			{Name: "user", Type: command.Switch, Help: "in the home folder, for all projects"},
			{Name: "overwrite", Type: command.Switch, Help: "replace a copy that has been edited"},
		},
		Run: install,
	}}
}

// file is one of the skill's, with its path inside the skill's folder.
type file struct{ path, text string }

// files lists the skill, SKILL.md first. Reading what is embedded cannot fail.
func files() []file {
	names, _ := fs.Glob(skills.Files, skills.Name+"/references/*")
	var all []file
	for _, name := range append([]string{skills.Name + "/SKILL.md"}, names...) {
		data, _ := skills.Files.ReadFile(name)
		all = append(all, file{strings.TrimPrefix(name, skills.Name+"/"), withLF(string(data))})
	}
	return all
}

// withLF undoes what Git does to line endings on Windows.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// pageName makes "hosts" of "references/hosts.md", which is how the skill links to it.
func pageName(name string) string { return strings.TrimSuffix(strings.ToLower(path.Base(name)), ".md") }

func show(_ context.Context, c *command.Call) (command.Result, error) {
	wanted := pageName(c.String("page"))
	if c.String("page") == "" || wanted == skills.Name {
		wanted = "skill"
	}
	var names []string
	for _, f := range files() {
		if pageName(f.path) == wanted {
			return command.Value{Value: f.text, Text: strings.TrimSuffix(f.text, "\n")}, nil
		}
		names = append(names, pageName(f.path))
	}
	return nil, fault.New(fault.Usage, "the skill has no page %q", c.String("page")).WithHint("it has: %s", strings.Join(names, ", "))
}
