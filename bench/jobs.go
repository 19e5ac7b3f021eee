package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"agent-attach/e2e/apps"
)

const jobsName = "five jobs, VS Code"

// job is what an agent that has not seen the app before does in it, without batches or mistakes.
type job struct {
	name  string
	moves []move
	file  string // under the stage's home; afterwards it must have the text
	text  string // or, without a file, the tool's output must
}

// move is one action, in the words of each tool. <TEXT> is the ref of a line that the tool has printed.
type move struct {
	ours, peer [][]string
	// blind says that the next move needs nothing from the screen.
	blind bool
}

func both(words ...string) move { return move{ours: one(words...), peer: one(words...)} }

func blindly(m move) move {
	m.blind = true
	return m
}

// entering is typing into what has the focus, and pressing Enter.
func entering(text string) move {
	return move{ours: one("type", text, "--submit"), peer: [][]string{{"keyboard", "type", text}, {"press", "Enter"}}}
}

func jobs() []job {
	return []job{
		{name: "create a file", file: "project/a1.txt", moves: []move{
			both("hover", `<treeitem "f001.txt">`), blindly(both("click", `<button "New File...">`)), entering("a1.txt"),
		}},
		{name: "rename it", file: "project/a2.txt", moves: []move{
			blindly(both("click", `<treeitem "a1.txt">`)), blindly(both("press", "F2")), entering("a2"),
		}},
		{name: "change a setting", file: "vscode/User/settings.json", text: `"editor.tabSize": 7`, moves: []move{
			blindly(both("press", "Control+,")), both("keyboard", "type", "editor.tabSize"), both("fill", `<spinbutton "editor.tabSize">`, "7"), blindly(both("press", "Escape")),
		}},
		{name: "run a command", file: "project/sum.txt", text: "6042", moves: []move{
			blindly(both("press", "Control+`")), entering("expr 6000 + 42 | tee sum.txt"),
		}},
		{name: "preview Markdown", text: "the other page", moves: []move{
			both("click", `<treeitem "a.md">`), both("click", `<button "Open Preview to the Side>`),
		}},
	}
}

func jobScene() scene {
	return scene{ready: "document.body.innerText.includes('f010.txt')", calm: 15 * time.Second,
		start: func(ctx context.Context, home, folder string) (apps.App, error) {
			for name, text := range map[string]string{
				"project/a.md": "Go to [the other page](b.md).", "vscode/User/settings.json": `{"workbench.startupEditor": "none"}`,
			} {
				_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700) // or the write fails
				if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
					return apps.App{}, err
				}
			}
			return withFiles(apps.VSCode, 500)(ctx, home, folder)
		}}
}

// runJobs counts the calls and the bytes that the jobs take with each tool, in an app of its own.
func runJobs(ctx context.Context, o options) error {
	fmt.Println("\n| Five jobs in VS Code | Calls | Read | Not done |\n|---|--:|--:|---|")
	for _, name := range []string{ours, agentBrowser} {
		err := onStage(ctx, o, jobScene(), "", func(st *stage) error {
			a := &agent{tool: st.tool(name)}
			var undone []string
			if err := a.look(ctx); err != nil {
				return err
			}
			for _, j := range jobs() {
				if err := a.do(ctx, j); err != nil && name == ours {
					return fmt.Errorf("%s: %w", j.name, err)
				} else if err != nil {
					fmt.Fprintf(os.Stderr, "%s failed to %s: %.300v\n", name, j.name, err)
					undone = append(undone, j.name)
				}
			}
			fmt.Printf("| %s | %d | %s | %s |\n", name, a.calls, size(a.bytes), strings.Join(undone, ", "))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// agent keeps to a tool's own loop: ours looks with --diff, and the peer with another snapshot.
type agent struct {
	*tool
	calls, bytes int
}

func (a *agent) call(ctx context.Context, args ...string) (string, error) {
	const thinking = 3 * time.Second // in which the app catches up, for either tool
	one, err := a.run(ctx, "", args...)
	a.calls, a.bytes = a.calls+1, a.bytes+len(one.output)
	time.Sleep(thinking)
	return one.output, err
}

func (a *agent) look(ctx context.Context) (err error) {
	a.refs, err = a.call(ctx, a.snapshot...)
	return err
}

func (a *agent) do(ctx context.Context, j job) error {
	for _, m := range j.moves {
		if err := a.make(ctx, m); err != nil {
			return err
		}
	}
	if j.file == "" {
		return a.find(ctx, j.text)
	}
	made, err := os.ReadFile(filepath.Join(a.home, j.file))
	if err == nil && !strings.Contains(string(made), j.text) {
		err = fmt.Errorf("%s lacks %s", j.file, j.text)
	}
	return err
}

// find looks once more if what has been read lacks a text.
func (a *agent) find(ctx context.Context, text string) error {
	if strings.Contains(a.refs, text) {
		return nil
	}
	if err := a.look(ctx); err != nil || strings.Contains(a.refs, text) {
		return err
	}
	return fmt.Errorf("%s does not show %s", a.name, text)
}

func (a *agent) make(ctx context.Context, m move) error {
	steps := m.peer
	if a.name == ours {
		steps = m.ours
	}
	for _, words := range steps {
		if len(words) > 1 && strings.HasPrefix(words[1], "<") {
			if err := a.find(ctx, strings.Trim(words[1], "<>")); err != nil {
				return err
			}
		}
		args, err := a.expand(ctx, words, 0)
		if err != nil {
			return err
		}
		if a.name == ours && !m.blind {
			args = append(args, "--diff")
		}
		output, err := a.call(ctx, args...)
		if err != nil {
			return err
		}
		// The newest line about a control is the one that counts.
		a.refs = strings.Join(regexp.MustCompile(`(?m)^\+ .*\n`).FindAllString(output, -1), "") + a.refs
	}
	if a.name == ours || m.blind {
		return nil
	}
	return a.look(ctx)
}
