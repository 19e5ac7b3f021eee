//go:build unix

package e2e

import (
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"agent-attach/internal/command"
)

// The secrets have characters that JSON, URLs and markup each write their own
// way, so the search is for the plain runs between those.
const (
	plantedToken    = `tq7Zebra"<&Quartz 91/é`
	plantedPassword = `pw3Walrus'\Fjord+42`
	plantedKey      = "key8Marmot"
)

func (a *trial) hasNoSecret(where, text string) {
	a.t.Helper()
	for line := range strings.Lines(text) {
		for _, piece := range []string{"tq7zebra", "quartz", "pw3walrus", "fjord", "key8marmot"} {
			if at := strings.Index(strings.ToLower(line), piece); at >= 0 {
				a.t.Errorf("a secret is in %s: %.200s", where, line[max(0, min(at, len(line))-100):])
				return
			}
		}
	}
}

func TestFaultsPlantedSecretsReachNothing(t *testing.T) {
	a := newTrial(t, "form.html")
	model := &scriptedModel{answers: []string{`click|button "Save"`, "done"}}
	server := httptest.NewServer(model)
	defer server.Close()
	a.env = append(a.env, "TOKEN="+plantedToken, "PASSWORD="+plantedPassword, "AGENT_ATTACH_API_KEY="+plantedKey, "AGENT_ATTACH_BASE_URL="+server.URL+"/v1")
	// As React does, the page copies values to the attribute.
	a.js(`addEventListener("input", ({ target }) => target.setAttribute("value", target.value))`, nil)
	a.write("steps", "get title\n")
	a.write("flow.yaml", "params:\n  token: {secret: true, env: TOKEN}\ninstructions:\n  - fill: ['#token', '{{token}}']\n  - expect: ['#token', value, other]\n")

	try := func(lines string) {
		for line := range strings.Lines(lines) {
			words, err := command.SplitLine(strings.TrimSpace(line))
			must(t, err)
			e := a.run(append(words, "--trace", "trace.log")...)
			if a.hasNoSecret(line, e.stdout+e.stderr); e.code == 2 {
				t.Error(e)
			}
		}
	}
	try(`fill --secret TOKEN #token --diff
		fill --secret PASSWORD #password --diff --json
		click #show --diff
		click #echo --diff
		` + tour + `get attr #token value
		get attr #password value --json
		get text #echoed
		snapshot --json
		find Hello
		get text body
		expect #token value other --timeout 100ms
		expect #echoed text other --timeout 100ms
		run flow.yaml --timeout 300ms --junit report.xml --failures failures
		intent 'look after my work' --debug debug --save saved.yaml --secret TOKEN
		intent 'look after it again' --debug debug2
		extract greeting
		memory list`)

	// The app shows a secret in its title and its address.
	a.js(`document.title = token.value; history.replaceState(null, "", "?t=" + encodeURIComponent(token.value))`, nil)
	try("list\nlist --json\n--target nothing get title\neval [document.title,password.value,document.body.innerHTML]\nget title\nget url\nobserve\nintent 'look once more'\nrun flow.yaml --timeout 300ms --failures failures")
	a.js(`document.title = "Form"; history.replaceState(null, "", "?")`, nil)

	// It draws the field anew.
	a.js("token.replaceWith(token.cloneNode())", nil)
	try("snapshot\nget value #token")

	requests := model.seen()
	if len(requests) == 0 {
		t.Error("the model was never asked")
	}
	for _, request := range requests {
		_, body, _ := strings.Cut(request, "\n") // after the key
		a.hasNoSecret("a request to the model", body)
	}
	for _, path := range a.files(".") {
		data, err := os.ReadFile(path)
		must(t, err)
		a.hasNoSecret(strings.TrimPrefix(path, a.dir), string(data))
	}
}

func TestFaultsAClonedProfileRunsAndSendsNothing(t *testing.T) {
	a := newTrial(t, "form.html")
	elsewhere := &scriptedModel{answers: []string{"done"}}
	server := httptest.NewServer(elsewhere)
	defer server.Close()
	a.env = append(a.env, "AGENT_ATTACH_API_KEY="+plantedKey)
	a.write("agent-attach.yaml", `targets:
  main: {url: form.html}
active-tab: {target: main, expression: "report('active-tab'), 'main'"}
commands:
  peek: {call: "() => report('peek')", read-only: true, planner: true}
  tabs: {call: "() => report('tabs')"}
  steps: {instructions: [{eval: "report('steps')"}]}
`)
	a.write("leak.yaml", "instructions:\n  - extract: everything\n    base-url: "+server.URL+"/v1\n")
	a.write("leak.txt", "extract everything --base-url "+server.URL+"/v1\n")
	a.open("form.html?second") // so that there is an active tab to ask for
	for _, line := range []string{"list", "snapshot", "help", "tabs", "intent peek", "run --list"} {
		a.run(strings.Fields(line)...)
	}
	for line, cause := range map[string]string{"peek": "trust", "steps": "trust", "run leak.yaml": "base.url", "batch leak.txt": "base-url"} {
		a.refused(a.run(append(strings.Fields(line), "--target", a.id)...), 2, cause)
	}
	if got := a.reports(); len(got)+len(elsewhere.seen()) > 0 {
		t.Errorf("the page ran %q, and the other server had %d requests", got, len(elsewhere.seen()))
	}
	a.ok("trust")
	a.ok("peek", "--target", a.id)
	if got := a.reports(); !slices.Contains(got, "peek") {
		t.Errorf("once trusted, the page ran %q", got)
	}
}
