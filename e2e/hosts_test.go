//go:build hosts

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"agent-attach/e2e/apps"
	"agent-attach/examples/browser"
	"agent-attach/examples/desktop"
	"agent-attach/examples/process"
	"agent-attach/examples/viewer"
)

// TestHosts runs the scripts that need more than a browser; scripts/test-hosts installs that.
func TestHosts(t *testing.T) { runScripts(t, "testdata/hosts", hostCommands()) }

// hostCommands are:
//
//	vscode DIR      open a folder in VS Code's workbench; its settings are in $WORK/vscode/User
//	jupyter DIR     open a folder in JupyterLab
//	qt              start the sample app in QtWebEngine
//	electron        the same in Electron; $MAIN is the inspector port of its main process
//	node FILE       run a script that prints "running" under Node's inspector
//	files DIR N     make N small files
//	source FILE N   make a file of N awkward lines
//	soon A B        wait until two files are the same
//	soon -re RE A   wait until a file matches
//	repeat N CMD... run a command N times
//	insist N CMD... run a command until it succeeds, at most N times
func hostCommands() scriptCommands {
	return scriptCommands{
		"vscode":   withRig(1, opensApp(apps.VSCode)),
		"jupyter":  withRig(1, opensApp(apps.JupyterLab)),
		"qt":       withRig(0, startQt),
		"electron": withRig(0, startElectron),
		"node":     withRig(1, startNode),
		"files":    withRig(2, makeFiles),
		"source":   withRig(2, makeSource),
		"soon":     withRig(2, soon),
		"insist":   withRig(2, insist),
		"repeat":   withRig(2, repeat),
	}
}

func eventually(ctx context.Context, ts *testscript.TestScript, failure string, holds func() bool) {
	for !holds() {
		if ctx.Err() != nil {
			ts.Fatalf("%s", failure)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func opensApp(start func(ctx context.Context, home, folder string) (apps.App, error)) rigCommand {
	return func(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
		app, err := start(ctx, ts.MkAbs("."), ts.MkAbs(args[0]))
		ts.Check(err)
		ts.Defer(app.Stop)
		b, err := browser.Start(ctx, browser.Options{Headless: true, App: app.URL})
		ts.Check(err)
		ts.Defer(func() { _ = b.Close() })
		r.browser = b
		r.point(b.Port, nil)
	}
}

func startQt(ctx context.Context, r *rig, ts *testscript.TestScript, _ []string) {
	app, err := viewer.StartIn(ctx, desktop.Qt, viewer.Options{Headless: true})
	ts.Check(err)
	r.adopt(ts, app)
}

func startElectron(ctx context.Context, r *rig, ts *testscript.TestScript, _ []string) {
	port, err := process.FreePort(ctx, 0)
	ts.Check(err)
	app, err := viewer.StartIn(ctx, desktop.Electron(fmt.Sprintf("--inspect=127.0.0.1:%d", port)), viewer.Options{Headless: true})
	ts.Check(err)
	r.adopt(ts, app)
	ts.Setenv("MAIN", fmt.Sprint(port))
}

func startNode(ctx context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	port, err := process.FreePort(ctx, 0)
	ts.Check(err)
	node, err := process.Start(exec.CommandContext(context.WithoutCancel(ctx), "node", fmt.Sprintf("--inspect=127.0.0.1:%d", port), ts.MkAbs(args[0])))
	ts.Check(err)
	ts.Defer(node.Stop)
	ts.Check(node.WaitUntil(ctx, func() bool { return strings.Contains(node.Output(), "running") })) // the port opens before the script has run
	ts.Setenv("AGENT_ATTACH_PORT", fmt.Sprint(port))                                                 // not through the proxy, which would hide how messages are framed
}

func count(ts *testscript.TestScript, text string) (n int) {
	_, err := fmt.Sscan(text, &n)
	ts.Check(err)
	return n
}

func makeFiles(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	ts.Check(apps.Files(ts.MkAbs(args[0]), count(ts, args[1])))
}

func makeSource(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	var source strings.Builder
	for i := range count(ts, args[1]) / 4 {
		fmt.Fprintf(&source, "def f%d(x):  # 👩‍🚀 café <b>&amp; %d\n    if x: {\n\treturn \"(%d  \n\n", i, i, i)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(source.String()), 0o600))
}

func soon(ctx context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	eventually(ctx, ts, "the file never came to be as expected", func() bool {
		got, _ := os.ReadFile(ts.MkAbs(args[len(args)-1]))
		if args[0] == "-re" {
			return regexp.MustCompile(args[1]).Match(got)
		}
		return string(got) == ts.ReadFile(args[0])
	})
}

func repeat(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	for range count(ts, args[0]) {
		ts.Check(ts.Exec(args[1], args[2:]...))
	}
}

func insist(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	for tries := 1; err != nil && tries < count(ts, args[0]); tries++ {
		err = ts.Exec(args[1], args[2:]...)
	}
	ts.Check(err)
}
