package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestFlow(t *testing.T) { runScripts(t, "testdata/flow", flowCommands()) }

// flowCommands are:
//
//	saveas windows FILE FROM   copy a file with its variables expanded, with a BOM and CRLF
//	examples                   copy the example workflows and their profile into the work folder
//	answers FILE               serve a model that gives the file's lines in turn; requests.txt gets what it is asked
//	launch VAR PORT TITLE      as in TestApps
//	begin ARG...               start agent-attach, and wait for its first line on standard error
//	finish N [interrupt]       wait for that process to exit with N; its output becomes the script's
//	listeners TYPE N           the recorder's isolated world has N listeners of a type on the current page's window
//	only NAME GLOB             set $NAME to the one path that matches
func flowCommands() scriptCommands {
	var begun sync.Map // by script
	return scriptCommands{
		"saveas": func(ts *testscript.TestScript, _ bool, args []string) {
			text := os.Expand(ts.ReadFile(args[2]), ts.Getenv)
			ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")), 0o600))
		},
		"examples": func(ts *testscript.TestScript, _ bool, _ []string) {
			ts.Check(os.CopyFS(ts.MkAbs("workflows"), os.DirFS("../examples/workflows")))
			profile, err := os.ReadFile("../examples/agent-attach.yaml")
			ts.Check(err)
			ts.Check(os.WriteFile(ts.MkAbs("agent-attach.yaml"), profile, 0o600))
		},
		"answers":   serveAnswers,
		"launch":    withRig(3, launchApp),
		"listeners": withRig(2, countOwnListeners),
		"begin": func(ts *testscript.TestScript, _ bool, args []string) {
			begun.Store(ts, beginWaiting(ts, args))
		},
		"finish": func(ts *testscript.TestScript, _ bool, args []string) {
			stored, _ := begun.LoadAndDelete(ts)
			process, _ := stored.(*waitingProcess)
			process.finish(ts, args)
		},
		"only": func(ts *testscript.TestScript, _ bool, args []string) {
			paths, err := filepath.Glob(ts.MkAbs(args[1]))
			if err != nil || len(paths) != 1 {
				ts.Fatalf("%s matches %v (%v)", args[1], paths, err)
			}
			ts.Setenv(args[0], paths[0])
		},
	}
}

func serveAnswers(ts *testscript.TestScript, _ bool, args []string) {
	var mu sync.Mutex
	var asked []byte
	answers, log := strings.Split(strings.TrimSpace(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), "\n"), ts.MkAbs("requests.txt")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		asked = append(append(asked, body...), '\n')
		if err := os.WriteFile(log, asked, 0o600); err != nil || len(answers) == 0 {
			http.Error(w, "the script has no more answers", http.StatusUnprocessableEntity)
			return
		}
		content, _ := json.Marshal(answers[0])
		answers = answers[1:]
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%s}}]}`, content)
	}))
	ts.Defer(server.Close)
	ts.Setenv("AGENT_ATTACH_BASE_URL", server.URL)
}

func countOwnListeners(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	var name []byte
	ts.Check(filepath.WalkDir(ts.Getenv("AGENT_ATTACH_STATE_DIR"), func(path string, _ fs.DirEntry, err error) error {
		if saved, _ := os.ReadFile(path); name == nil { //nolint:gosec // the script's own folder
			name = regexp.MustCompile(`agent-attach-[0-9a-f]{8}`).Find(saved)
		}
		return err
	}))
	var world struct{ ExecutionContextID int }
	ts.Check(r.browser.CallPage(ctx, r.current, "Page.createIsolatedWorld", map[string]any{"frameId": r.current, "worldName": string(name) + "-record"}, &world))
	var reply struct{ Result struct{ Value *int } }
	ts.Check(r.browser.CallPage(ctx, r.current, "Runtime.evaluate", map[string]any{
		"contextId": world.ExecutionContextID, "includeCommandLineAPI": true,
		"expression": fmt.Sprintf("getEventListeners(window)[%q]?.length ?? 0", args[0]),
	}, &reply))
	if got := reply.Result.Value; got == nil || fmt.Sprint(*got) != args[1] {
		ts.Fatalf("there are not %s listeners", args[1])
	}
}

// waitingProcess is a command that waits for a person.
type waitingProcess struct {
	*exec.Cmd
	stdout bytes.Buffer
	stderr *bufio.Reader
}

func beginWaiting(ts *testscript.TestScript, args []string) *waitingProcess {
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	ts.Defer(cancel)
	p := &waitingProcess{Cmd: exec.CommandContext(ctx, binary, args...)}
	p.Dir, p.Stdout = ts.MkAbs("."), &p.stdout
	for _, name := range []string{"AGENT_ATTACH_PORT", "AGENT_ATTACH_STATE_DIR"} {
		p.Env = append(p.Env, name+"="+ts.Getenv(name))
	}
	pipe, err := p.StderrPipe()
	ts.Check(err)
	ts.Check(p.Start())
	p.stderr = bufio.NewReader(pipe)
	if first, err := p.stderr.ReadString('\n'); err != nil || strings.HasPrefix(first, "error:") {
		ts.Fatalf("it did not begin: %s (%v)", first, err)
	}
	return p
}

func (p *waitingProcess) finish(ts *testscript.TestScript, args []string) {
	if len(args) > 1 {
		ts.Check(p.Process.Signal(os.Interrupt))
	}
	_, _ = io.Copy(ts.Stderr(), p.stderr)
	_ = p.Wait() // the exit code tells
	_, _ = io.Copy(ts.Stdout(), &p.stdout)
	if code := fmt.Sprint(p.ProcessState.ExitCode()); code != args[0] {
		ts.Fatalf("exit code %s, want %s", code, args[0])
	}
}
