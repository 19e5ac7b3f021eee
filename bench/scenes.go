package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-attach/e2e/apps"
)

// scene is a page, and the work to time on it.
type scene struct {
	name  string
	path  string // on our own site, unless it has a start
	start func(ctx context.Context, home, folder string) (apps.App, error)
	ready string        // JavaScript that is truthy once it has loaded
	calm  time.Duration // how long it goes on working after that
	slow  bool
	alone bool // the peers would take minutes
	work  []work
}

// work is the same job for each tool.
type work struct {
	name    string
	steps   map[string][][]string // by tool; see tool.expand
	before  func(context.Context, *stage, *tool) error
	prints  string // what the output must have
	proof   string // JavaScript that must be true afterwards; <R> is how often the work was done
	repeats int    // if set, the steps run this often in a batch
	mcp     bool   // as MCP calls instead
	slow    bool
}

func one(words ...string) [][]string { return [][]string{words} }

// alike is work for which all three tools have the same words.
func alike(name string, words ...string) work {
	return work{name: name, steps: map[string][][]string{ours: one(words...), agentBrowser: one(words...), playwright: one(words...)}}
}

func (w work) with(tool string, steps [][]string) work {
	w.steps[tool] = steps
	return w
}

func (w work) printing(text string) work {
	w.prints = text
	return w
}

// counted is work that makes the page count an event.
func (w work) counted() work {
	w.proof = "done === 1"
	w.before = func(ctx context.Context, st *stage, _ *tool) error {
		return st.browser.Eval(ctx, st.page, "done = 0; filter.value = ''; filter.focus()", nil)
	}
	return w
}

const readDOM = `{"computedStyles":["display","visibility","cursor","position","overflow-y","pointer-events","white-space","content-visibility","-webkit-text-security"]}`

func snapshots(last string) []work {
	bare := one("DOMSnapshot.captureSnapshot", readDOM)
	return []work{
		alike("`snapshot -i`", "snapshot", "-i").with(playwright, one("snapshot")).with(floor, bare).printing(last),
		alike("`snapshot`", "snapshot").with(floor, bare).printing(last),
	}
}

func diffing() work {
	w := alike("`diff snapshot`", "diff", "snapshot").with(playwright, nil).with(floor, one("DOMSnapshot.captureSnapshot", readDOM)).printing("Changed")
	w.before = func(ctx context.Context, st *stage, _ *tool) error {
		return st.browser.Eval(ctx, st.page, "void (note.textContent = 'Changed ' + Math.random())", nil)
	}
	return w
}

func title() work {
	return alike("`get title`", "get", "title").with(playwright, one("eval", "document.title")).
		with(floor, one("Runtime.evaluate", `{"expression":"document.title"}`)).printing("Bench")
}

func clicking() work {
	mouse := func(kind string) string {
		return `{"type":"mouse` + kind + `","x":600,"y":5,"button":"left","clickCount":1}`
	}
	const method = "Input.dispatchMouseEvent"
	return alike("`click`", "click", `<button "Refresh">`).with(floor, one(method, mouse("Moved"), method, mouse("Pressed"), method, mouse("Released")))
}

func filling() work {
	w := alike("`fill`", "fill", `<textbox "Filter">`, "round <N>").with(floor, one("Input.insertText", `{"text":"round"}`)).counted()
	w.proof = "filter.value === 'round <N>'"
	return w
}

func pressing() work {
	const method = "Input.dispatchKeyEvent"
	return alike("`press`", "press", "a").with(floor, one(method, `{"type":"keyDown","key":"a","text":"a"}`, method, `{"type":"keyUp","key":"a"}`))
}

func actions() []work { return []work{clicking().counted(), filling(), pressing().counted()} }

func stepping() work {
	click := []string{"click", `<button "Refresh">`}
	w := alike("a step: click, settle, see what changed").with(ours, one(append(click, "--diff")...)).with(playwright, [][]string{click, {"snapshot"}})
	return w.with(agentBrowser, [][]string{click, {"snapshot", "-i"}}).counted()
}

func firstCall() work {
	w := title().with(playwright, nil)
	w.name, w.slow = "first call, nothing running", true
	w.before = func(ctx context.Context, _ *stage, t *tool) error {
		t.stop(ctx)
		return nil
	}
	return w
}

func table(rows int, more ...work) scene {
	return scene{
		name: fmt.Sprintf("%d rows", rows), path: fmt.Sprintf("/table/%d", rows), ready: "window.filter", calm: time.Second,
		slow: rows > 1000, alone: rows > 10_000, work: append(snapshots(fmt.Sprintf("file-%d.txt", rows-1)), more...),
	}
}

func withFiles(start func(context.Context, string, string) (apps.App, error), count int) func(context.Context, string, string) (apps.App, error) {
	return func(ctx context.Context, home, folder string) (apps.App, error) {
		if err := apps.Files(folder, count); err != nil {
			return apps.App{}, err
		}
		return start(ctx, home, folder)
	}
}

func scenes() []scene {
	annotate := alike("`screenshot --annotate`", "screenshot", "--annotate").with(playwright, nil).printing("[1]").
		with(floor, one("Page.captureScreenshot", `{"optimizeForSpeed":true}`, "DOMSnapshot.captureSnapshot", readDOM))
	return []scene{
		{
			name: "VS Code", start: withFiles(apps.VSCode, 500), ready: "document.body.innerText.includes('f010.txt')", calm: 15 * time.Second,
			work: append(snapshots("f010.txt"), annotate),
		},
		table(10, slices.Concat([]work{title()}, actions(), []work{firstCall()})...),
		table(300, slices.Concat([]work{diffing(), annotate, stepping()}, actions())...),
		table(3000, slices.Concat([]work{diffing()}, actions())...),
		table(30_000, clicking().counted()),
		// These were not used for tuning.
		{
			name: "JupyterLab", start: withFiles(apps.JupyterLab, 40), ready: "document.body.innerText.includes('f010.txt')", calm: 8 * time.Second,
			work: snapshots("f010.txt"),
		},
		{name: "long document", path: "/document", ready: "document.links.length === 400", calm: time.Second, work: snapshots("note 399")},
		{name: "12 frames", path: "/frames", ready: "window.done === 12", calm: time.Second, work: snapshots("file-9.txt")},
	}
}
