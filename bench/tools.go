package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The tools.
const (
	ours         = "agent-attach"
	floor        = "floor"
	agentBrowser = "agent-browser"
	playwright   = "playwright-cli"
)

// tool is a command line that is attached to a stage.
type tool struct {
	name     string
	command  []string
	env      []string
	home     string
	absent   bool
	snapshot []string // the arguments that print refs
	attach   []string // the arguments that start its daemon, if it must be told to
	attached bool
	refs     string // its last snapshot
}

func toolsFor(o options, st *stage, s scene) []*tool {
	bin, _ := os.Executable()
	bin = filepath.Dir(bin)
	port := strconv.Itoa(st.browser.Port)
	native := filepath.Join(o.peers, "agent-browser", "bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	_ = os.Chmod(native, 0o700) //nolint:gosec // npm leaves that to an install script, which we do not run
	all := []*tool{
		{name: ours, command: []string{filepath.Join(bin, ours), "--port", port, "--timeout", "60s"}, snapshot: []string{"snapshot", "-i"}},
		{name: floor, command: []string{filepath.Join(bin, floor), port}},
		{name: agentBrowser, command: []string{native, "--cdp", port}, snapshot: []string{"snapshot", "-i"}, absent: s.alone},
		{
			name: playwright, command: []string{filepath.Join(o.peers, ".bin", playwright)}, snapshot: []string{"snapshot"},
			attach: []string{"attach", "--cdp=http://127.0.0.1:" + port, "--session=default"}, absent: s.alone || !o.playwright,
		},
	}
	for _, t := range all {
		t.home = st.home
		t.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + st.home, "TMPDIR=" + st.home, "AGENT_BROWSER_SOCKET_DIR=" + st.home, "AGENT_BROWSER_CDP=" + port, "NO_UPDATE_NOTIFIER=1", "CI=1"}
	}
	return all
}

func (t *tool) run(ctx context.Context, stdin string, args ...string) (sample, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, t.command[0], slices.Concat(t.command[1:], args)...)
	var stdout, stderr bytes.Buffer
	command.Env, command.Dir, command.Stdout, command.Stderr = t.env, t.home, &stdout, &stderr
	if command.WaitDelay = time.Second; stdin != "" {
		command.Stdin = strings.NewReader(stdin)
	}
	forgetPeakMemory()
	began := time.Now()
	err := command.Run()
	one := sample{took: time.Since(began), output: stdout.String() + stderr.String()}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return one, fmt.Errorf("%s %s: %w: %s", t.name, strings.Join(args, " "), err, one.output)
	}
	one.peak = peakMemory(command.ProcessState)
	return one, nil
}

// stop ends the tool's daemon, if it has one.
func (t *tool) stop(ctx context.Context) {
	if t.attached {
		_, _ = t.run(context.WithoutCancel(ctx), "", "detach")
	}
	t.attached = false
	if pid := t.daemon(); pid > 1 {
		if daemon, err := os.FindProcess(pid); err == nil {
			_ = daemon.Kill()
		}
		_ = os.Remove(filepath.Join(t.home, pidFile))
		time.Sleep(100 * time.Millisecond)
	}
}

const pidFile = "default.pid"

// daemon is the process id of the daemon that agent-browser started for this stage, or 0.
func (t *tool) daemon() int {
	if t.name != agentBrowser {
		return 0
	}
	text, _ := os.ReadFile(filepath.Join(t.home, pidFile))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// daemonMemory is the peak so far of that daemon, where /proc says.
func (t *tool) daemonMemory() int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", t.daemon()))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes << 10
}

// expand turns the words of a step into arguments: <TEXT> becomes the tool's ref
// for the line that has TEXT, <N> the number of the round, and <HOME> the stage's folder.
func (t *tool) expand(ctx context.Context, words []string, round int) ([]string, error) {
	args := slices.Clone(words)
	for i, word := range args {
		args[i] = strings.NewReplacer("<N>", strconv.Itoa(round), "<HOME>", t.home).Replace(word)
		if !strings.HasPrefix(args[i], "<") {
			continue
		}
		if t.refs == "" {
			one, err := t.run(ctx, "", t.snapshot...)
			if err != nil {
				return nil, err
			}
			t.refs = one.output
		}
		line := regexp.MustCompile(`.*` + regexp.QuoteMeta(strings.Trim(word, "<>")) + `.*`).FindString(t.refs)
		ref := regexp.MustCompile(`(?:@|ref=)(e\d+)`).FindStringSubmatch(line)
		if ref == nil {
			return nil, fmt.Errorf("%s shows no ref for %s", t.name, word)
		}
		if args[i] = ref[1]; t.name != playwright {
			args[i] = "@" + ref[1]
		}
	}
	return args, nil
}

// perform has a tool do a piece of work once, and checks that it did.
func (st *stage) perform(ctx context.Context, t *tool, w work, round int) (total sample, err error) {
	if round == 0 {
		t.refs = ""
	}
	if t.attach != nil && !t.attached {
		if _, err := t.run(ctx, "", t.attach...); err != nil {
			return total, err
		}
		t.attached = true
	}
	var steps [][]string
	for _, words := range w.steps[t.name] {
		args, err := t.expand(ctx, words, round)
		if err != nil {
			return total, err
		}
		steps = append(steps, args)
	}
	if w.before != nil {
		if err := w.before(ctx, st, t); err != nil {
			return total, err
		}
	}
	time.Sleep(100 * time.Millisecond) // or this tool would wait while the page draws what the last one did
	stdin := ""
	if w.mcp {
		if total, err = t.overMCP(ctx, slices.Repeat(steps, w.repeats)); err != nil {
			return total, err
		}
		steps = nil
	} else if w.repeats > 0 {
		stdin, steps = batchOf(t, slices.Repeat(steps, w.repeats)), [][]string{{"batch"}}
	}
	for _, args := range steps {
		one, err := t.run(ctx, stdin, args...)
		if err != nil {
			return total, err
		}
		total = sample{total.took + one.took, total.output + one.output, max(total.peak, one.peak)}
	}
	if total.peak = max(total.peak, t.daemonMemory()); t.name == floor {
		return total, nil
	}
	return total, st.check(ctx, w, total.output, round)
}

func batchOf(t *tool, steps [][]string) string {
	var lines []string
	for _, args := range steps {
		line, _ := json.Marshal(args) // strings always can be
		lines = append(lines, string(line))
	}
	if t.name == agentBrowser {
		return "[" + strings.Join(lines, ",") + "]"
	}
	return strings.Join(lines, "\n")
}

func (st *stage) check(ctx context.Context, w work, output string, round int) error {
	if !strings.Contains(output, w.prints) {
		return fmt.Errorf("the output lacks %q: %s", w.prints, output)
	}
	if w.proof == "" {
		return nil
	}
	var done bool
	proof := strings.NewReplacer("<N>", strconv.Itoa(round), "<R>", strconv.Itoa(max(1, w.repeats))).Replace(w.proof)
	if err := st.browser.Eval(ctx, st.page, proof, &done); err != nil || done {
		return err
	}
	return fmt.Errorf("it said that it was done, but %s is false", proof)
}
