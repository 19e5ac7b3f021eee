package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"agent-attach/cdp"
	"agent-attach/examples/browser"
	"agent-attach/examples/viewer"
)

// rig is what one script runs against. Its commands are:
//
//	open PAGE             open one of the script's files or of the cases; it becomes the current page
//	opentab PAGE          the same as a tab, which hides the tab before it
//	page END              make the page whose URL ends so the current one
//	close                 close the current page
//	js CODE               run JavaScript in the current page, from outside; prints the result
//	until CODE            wait until it is true
//	cdp METHOD [JSON]     send a method to the current page, without waiting for long
//	events [EVENT...]     window.events is exactly this, since the last time that it was checked
//	last EVENT            the same for only the last event
//	ref NAME REGEXP       set $NAME to the ref of the one line of stdout that matches
//	exits N COMMAND...    run a command that must exit with N
//	sent METHOD N         the method has been sent N times since this was last checked; N may be "any"
//	browser [SWITCH...]   use a browser of the script's own
//	listall               list every target of that browser, not only the pages that were opened
//	sample                start the sample app
//
// $SITE is the origin of the pages, and $OTHER the same server as another site.
type rig struct {
	*proxy
	site    *httptest.Server
	browser *browser.Browser
	current string
	counted int // how many of the proxy's methods have been checked
}

type rigKey struct{}

func rigOf(ts *testscript.TestScript) *rig {
	r, _ := ts.Value(rigKey{}).(*rig)
	return r
}

func setUp(env *testscript.Env) error {
	r := &rig{proxy: newProxy(), site: httptest.NewServer(pages(env.WorkDir))}
	env.Values[rigKey{}] = r
	env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
	env.Setenv("AGENT_ATTACH_PORT", r.port())
	env.Setenv("AGENT_ATTACH_STATE_DIR", filepath.Join(env.WorkDir, "state"))
	env.Setenv("SITE", r.site.URL)
	env.Setenv("OTHER", strings.Replace(r.site.URL, "127.0.0.1", "localhost", 1))
	env.Defer(func() {
		r.site.CloseClientConnections()
		r.site.Close()
		r.Close()
		for _, method := range r.methods() {
			if !slices.Contains(cdp.Methods(), method) {
				env.T().Fatal("sent a method that is not in the table: ", method)
			}
		}
	})
	return nil
}

// pages serves a script's own files, the cases and the editors, at any depth.
// /slow/MS answers after that many milliseconds.
func pages(workDir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if delay, found := strings.CutPrefix(r.URL.Path, "/slow/"); found {
			milliseconds, _ := strconv.Atoi(delay)
			select {
			case <-time.After(time.Duration(milliseconds) * time.Millisecond):
			case <-r.Context().Done():
			}
			_, _ = fmt.Fprint(w, "done")
			return
		}
		name := path.Base(r.URL.Path)
		if data, err := os.ReadFile(filepath.Join(workDir, name)); err == nil && strings.HasSuffix(name, ".html") {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = fmt.Fprintf(w, "<!doctype html><script>window.events = []</script>%s", data)
			return
		}
		for _, dir := range []string{workDir, "testdata/cases", "editors/dist"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				http.ServeFile(w, r, filepath.Join(dir, name))
				return
			}
		}
		http.NotFound(w, r)
	}
}

// patience is how long the rig waits for anything, on however busy a machine.
const patience = 60 * time.Second

type rigCommand func(ctx context.Context, r *rig, ts *testscript.TestScript, args []string)

// withRig makes a script command that needs at least some arguments.
func withRig(least int, run rigCommand) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command takes no ! and at least %d arguments", least)
		}
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		run(ctx, rigOf(ts), ts, args)
	}
}

func rigCommands() scriptCommands {
	return scriptCommands{
		"open":    withRig(1, opener((*browser.Browser).Open)),
		"opentab": withRig(1, opener((*browser.Browser).OpenTab)),
		"page":    withRig(1, choosePage),
		"close":   withRig(0, closePage),
		"js":      withRig(1, runJS),
		"until":   withRig(1, until),
		"cdp":     withRig(1, sendMethod),
		"events":  withRig(0, checkEvents),
		"last":    withRig(1, checkLastEvent),
		"ref":     withRig(2, takeRef),
		"exits":   withRig(2, exits),
		"sent":    withRig(2, checkSent),
		"browser": withRig(0, ownBrowser),
		"listall": withRig(0, func(_ context.Context, r *rig, _ *testscript.TestScript, _ []string) { r.point(r.browser.Port, nil) }),
		"sample":  withRig(0, startSample),
	}
}

func opener(open func(*browser.Browser, context.Context, string) (string, error)) rigCommand {
	return func(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
		var err error
		if r.browser == nil {
			r.browser, err = sharedBrowser()
			ts.Check(err)
			r.point(r.browser.Port, []string{})
		}
		address := args[0]
		if !strings.Contains(address, "://") {
			address = r.site.URL + "/" + address
		}
		b := r.browser
		id, err := open(b, ctx, address)
		ts.Check(err)
		ts.Defer(func() {
			ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
			defer cancel()
			_ = b.ClosePage(ctx, id) // the script may have closed it
		})
		r.current = id
		r.show(id)
		ts.Setenv("ID", id)
		ts.Check(b.WaitFor(ctx, id, `location.protocol !== "about:" && document.readyState === "complete"`))
	}
}

func choosePage(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	all, err := r.browser.Pages(ctx)
	ts.Check(err)
	for _, p := range all {
		if strings.HasSuffix(p.URL, args[0]) && (r.only == nil || slices.Contains(r.only, p.ID)) {
			r.current = p.ID
			return
		}
	}
	ts.Fatalf("no page's URL ends in %q: %v", args[0], all)
}

func closePage(ctx context.Context, r *rig, ts *testscript.TestScript, _ []string) {
	ts.Check(r.browser.ClosePage(ctx, r.current))
}

func runJS(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	var result any
	ts.Check(r.browser.Eval(ctx, r.current, strings.Join(args, " "), &result))
	if _, isText := result.(string); !isText {
		encoded, _ := json.Marshal(result)
		result = string(encoded)
	}
	_, _ = fmt.Fprintln(ts.Stdout(), result)
}

func until(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	ctx, cancel := context.WithTimeout(ctx, patience/3)
	defer cancel()
	ts.Check(r.browser.WaitFor(ctx, r.current, strings.Join(args, " ")))
}

func sendMethod(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	var params map[string]any
	if len(args) > 1 {
		ts.Check(json.Unmarshal([]byte(args[1]), &params))
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := r.browser.CallPage(ctx, r.current, args[0], params, nil); ctx.Err() == nil {
		ts.Check(err)
	}
}

// takeEvents waits a moment for as many events as expected, since frames report theirs by message.
func (r *rig) takeEvents(ctx context.Context, ts *testscript.TestScript, expected int) []string {
	var events []string
	ts.Check(r.browser.Eval(ctx, r.current, fmt.Sprintf(`(async () => {
		for (let i = 0; i < 100 && events.length < %d; i++) await new Promise(done => setTimeout(done, 20));
		return events.splice(0);
	})()`, expected), &events))
	return events
}

func checkEvents(ctx context.Context, r *rig, ts *testscript.TestScript, want []string) {
	if got := r.takeEvents(ctx, ts, len(want)); !slices.Equal(got, want) {
		ts.Fatalf("the page recorded %q, want %q", got, want)
	}
}

func checkLastEvent(ctx context.Context, r *rig, ts *testscript.TestScript, args []string) {
	if got := r.takeEvents(ctx, ts, 1); len(got) == 0 || got[len(got)-1] != args[0] {
		ts.Fatalf("the page recorded %q, want %q last", got, args[0])
	}
}

func takeRef(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	pattern, err := regexp.Compile(args[1])
	ts.Check(err)
	var found []string
	for line := range strings.Lines(ts.ReadFile("stdout") + ts.ReadFile("stderr")) {
		if ref := regexp.MustCompile(`@e\d+`).FindString(line); ref != "" && pattern.MatchString(strings.TrimSpace(line)) {
			found = append(found, ref)
		}
	}
	if len(found) != 1 {
		ts.Fatalf("%d lines with a ref match %s", len(found), pattern)
	}
	ts.Setenv(args[0], found[0])
}

func exits(_ context.Context, _ *rig, ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func checkSent(_ context.Context, r *rig, ts *testscript.TestScript, args []string) {
	all := r.methods()
	count := len(slices.DeleteFunc(all[r.counted:], func(method string) bool { return method != args[0] }))
	if r.counted = len(all); args[1] != "any" && strconv.Itoa(count) != args[1] {
		ts.Fatalf("%s was sent %d times, want %s", args[0], count, args[1])
	}
}

func ownBrowser(_ context.Context, r *rig, ts *testscript.TestScript, args []string) {
	b, err := startBrowser(args...)
	ts.Check(err)
	ts.Defer(func() { _ = b.Close() })
	r.browser = b
	r.point(b.Port, []string{})
}

func startSample(ctx context.Context, r *rig, ts *testscript.TestScript, _ []string) {
	app, err := viewer.Start(ctx, viewer.Options{Headless: true})
	ts.Check(err)
	r.adopt(ts, app)
}

func (r *rig) adopt(ts *testscript.TestScript, app *viewer.App) {
	ts.Defer(func() { _ = app.Close() })
	r.browser = app.Browser
	r.point(app.Port, nil)
}
