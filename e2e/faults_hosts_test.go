//go:build hosts && unix

package e2e

import (
	"encoding/json"
	"strconv"
	"testing"

	"agent-attach/examples/browser"
	"agent-attach/examples/desktop"
	"agent-attach/examples/viewer"
)

// The sample app's views reload, crash and close in a real host, which then quits and starts again.
func TestHostFaults(t *testing.T) {
	for name, toolkit := range map[string]desktop.Toolkit{"Electron": desktop.Electron(), "Qt": desktop.Qt} {
		t.Run(name, func(t *testing.T) {
			start := func(port int) *viewer.App {
				app, err := viewer.StartIn(t.Context(), toolkit, viewer.Options{Headless: true, Port: port})
				must(t, err)
				t.Cleanup(func() { _ = app.Close() }) // the test may have closed it
				return app
			}
			app := start(0)
			a := &trial{t: t, browser: &browser.Browser{Port: app.Port}, dir: t.TempDir()}
			a.env = []string{"AGENT_ATTACH_PORT=" + strconv.Itoa(app.Port), "AGENT_ATTACH_STATE_DIR=" + a.path("state"), "HOME=" + a.dir, "TMPDIR=" + a.dir}
			settings := func() string { return refsOf(a.ok("snapshot", "-i"), `tab "Settings"`)[0] }
			all := func(target string, code int, cause string) {
				t.Helper()
				for _, p := range probes() {
					command := a.command(p.args...)
					command.Env = append(command.Env, "AGENT_ATTACH_TARGET="+target)
					a.refused(a.start(command)(), code, cause)
				}
			}
			waitIn := func(target string) func() ended {
				wait := a.start(a.command("--target", target, "eval", "window.waiting = true, new Promise(() => {})", "--timeout", "60s"))
				a.ok("--target", target, "wait", "--fn", "window.waiting")
				return wait
			}

			ref := settings()
			a.ok("eval", "window.old = true; void setTimeout(() => location.reload(), 100)")
			a.ok("wait", "--fn", "!window.old && window.tabState")
			a.refused(a.run("click", ref), 4, "reloaded")

			waiting := waitIn("tab-2")
			a.ok("tab", "close", "tab-2")
			a.refused(waiting(), 3, "closed")
			all("tab-2", 3, "tab-2")

			ref, waiting = settings(), waitIn("tab-1")
			must(t, app.Close())
			a.refused(waiting(), 3, "quit")
			all("tab-1", 3, "no app is listening")

			start(app.Port)
			a.refused(a.run("--target", "tab-1", "click", ref), 4, "no snapshot")
			a.ok("click", settings())
			if view := a.ok("eval", "tabState.view"); view != "\"settings\"\n" {
				t.Errorf("after the restart a click left the view at %s", view)
			}

			var listed struct{ Targets []struct{ Name, ID string } }
			must(t, json.Unmarshal([]byte(a.ok("list", "--json")), &listed))
			for _, target := range listed.Targets {
				if target.Name == "tab-1" {
					a.id = target.ID
				}
			}
			waiting = waitIn("tab-1")
			a.sending("Page.crash")(protocolCall{})
			a.refused(waiting(), 5, "crashed")
			code, cause := 5, "crashed"
			if name == "Qt" { // which stops listing the view
				code, cause = 3, "tab-1"
			}
			all("tab-1", code, cause)
			all("", code, cause) // no other view takes its place as the default
		})
	}
}
