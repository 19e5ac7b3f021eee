package main

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"agent-attach/internal/command"
	"agent-attach/render"
	"agent-attach/targets"
)

// urfave/cli's scripts evaluate the half-typed line with a flag added at its
// end, where fill would take the flag for its text and type it. These scripts
// put completeWord first, so nothing that is typed can run.
//
//go:embed shells
var shells embed.FS

// completeWord is followed by "=" joined to the word being typed (PowerShell
// drops an empty argument), and then by the words before that.
const completeWord = "__complete"

func completionCommand() *command.Command {
	return &command.Command{
		Name: "completion", Group: command.GroupOther, ForUser: true, Summary: "print a shell's completion script",
		Help: "bash:        eval \"$(agent-attach completion bash)\"\n" +
			"zsh:         source <(agent-attach completion zsh)\n" +
			"fish:        agent-attach completion fish | source\n" +
			"PowerShell:  agent-attach completion powershell | Out-String | Invoke-Expression",
		Examples: []string{"completion bash"},
		Args:     []command.Param{{Name: "shell", Value: "SHELL", Choices: []string{"bash", "zsh", "fish", "powershell"}, Help: "bash, zsh, fish or powershell"}},
		Run: func(_ context.Context, c *command.Call) (command.Result, error) {
			script, err := shells.ReadFile("shells/" + c.String("shell"))
			text := strings.TrimSpace(string(script))
			return command.Value{Value: text, Text: text}, err
		},
	}
}

type candidate struct{ word, help string }

// printCompletions prints a line for each word that can come next: the word, a tab, and what it is.
func printCompletions(ctx context.Context, typed string, before []string) int {
	var printed []string
	for _, c := range candidates(ctx, read(append(slices.Clone(before), "--help")).table, before, typed) {
		if strings.HasPrefix(c.word, typed) && !slices.Contains(printed, c.word) && !strings.ContainsFunc(c.word, unicode.IsControl) {
			printed = append(printed, c.word)
			fmt.Printf("%s\t%s\n", c.word, render.Plain(strings.Join(strings.Fields(c.help), " ")))
		}
	}
	return 0
}

// position is how far a half-typed line has got.
type position struct {
	name    string // of the command, so far
	options []command.Param
	args    []command.Param // those still to come
	awaited *command.Param  // the option whose value comes next
}

func positionAfter(table command.Table, words []string) position {
	at := position{options: command.GlobalOptions()}
	for _, word := range words {
		longer := strings.TrimSpace(at.name + " " + word)
		switch {
		case at.awaited != nil:
			at.awaited = nil
		case strings.HasPrefix(word, "-"):
			i := slices.IndexFunc(at.options, func(o command.Param) bool { return word == "--"+o.Name || o.Short != "" && word == "-"+o.Short })
			if i >= 0 && at.options[i].Type != command.Switch {
				at.awaited = &at.options[i]
			}
		case longer == "help":
		case table.Find(longer) != nil:
			c := table.Find(longer)
			at = position{name: longer, args: c.Args, options: slices.Concat(c.OwnOptions(), command.GlobalOptions())}
		case table.Find(at.name) == nil:
			at.name = longer
		case len(at.args) > 0 && !at.args[0].Repeated:
			at.args = at.args[1:]
		}
	}
	return at
}

func candidates(ctx context.Context, table command.Table, before []string, typed string) (found []candidate) {
	at := positionAfter(table, before)
	switch {
	case at.awaited != nil:
		return valuesOf(ctx, *at.awaited)
	case strings.HasPrefix(typed, "-"):
		for _, option := range at.options {
			found = append(found, candidate{"--" + option.Name, option.Help})
		}
		return append(found, candidate{"--help", "show the options and examples"})
	case at.name == "":
		found = []candidate{{"help", "show a command's options and examples"}}
	case len(at.args) > 0:
		found = valuesOf(ctx, at.args[0])
	}
	for _, c := range table {
		if rest, ok := strings.CutPrefix(c.Name, strings.TrimLeft(at.name+" ", " ")); ok {
			next := candidate{rest, c.Summary}
			if first, _, isFamily := strings.Cut(rest, " "); isFamily {
				next = candidate{first, c.Name + " and the like"}
			}
			found = append(found, next)
		}
	}
	return found
}

// valuesOf never connects to an app: pressing Tab must be quick and harmless.
func valuesOf(ctx context.Context, p command.Param) (found []candidate) {
	for _, choice := range p.Choices {
		found = append(found, candidate{word: choice})
	}
	if p.Name == "app" {
		running, _ := targets.Discover(ctx) // there is nowhere to show an error
		for _, app := range running {
			found = append(found, candidate{app.Name, fmt.Sprint("port ", app.Port)})
		}
	}
	return found
}
