package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// script reads steps that are separated by ";", and their words by ",".
func script(text string) (steps [][]string) {
	for step := range strings.SplitSeq(text, "; ") {
		if step != "" {
			steps = append(steps, strings.Split(step, ", "))
		}
	}
	return steps
}

// onPanel is work on the panel, for which agent-browser has the same words.
func onPanel(name, steps string) work {
	return work{
		name: name, steps: map[string][][]string{ours: script(steps), agentBrowser: script(steps)},
		before: func(ctx context.Context, st *stage, _ *tool) error {
			return st.browser.Eval(ctx, st.page, "query.value = ''; query.focus(); shelf.scrollTop = 0; scrollTo(0, 0); void (seen = {})", nil)
		},
	}
}

// peer gives agent-browser's words for the work, or "" if it has none.
func (w work) peer(steps string) work { return w.with(agentBrowser, script(steps)) }

func (w work) proving(proof string) work {
	w.proof = proof
	return w
}

// after has a tool run a command of its own first, which is not timed.
func (w work) after(own, peers string) work {
	reset := w.before
	w.before = func(ctx context.Context, st *stage, t *tool) error {
		err := reset(ctx, st, t)
		for _, args := range script(map[string]string{ours: own, agentBrowser: peers}[t.name]) {
			if err == nil {
				_, err = t.run(ctx, "", args...)
			}
		}
		return err
	}
	return w
}

// logged is work that finds what the page has just logged.
func (w work) logged() work {
	const noise = `eval, console.log("a remark"); setTimeout(() => { throw Error("a mishap") }); fetch("/parcel").then(r => r.text())`
	w.before = func(ctx context.Context, _ *stage, t *tool) error {
		_, err := t.run(ctx, "", strings.SplitN(noise, ", ", 2)...)
		return err
	}
	return w
}

func readingCommands() []work {
	const link, field = `<link "beta.md">`, `<textbox "Query">`
	return []work{
		onPanel("`get title`", "get, title").printing("Bench"),
		onPanel("`get url`", "get, url").printing("?panel"),
		onPanel("`get text`", "get, text, "+link).printing("beta.md"),
		onPanel("`get value`", `get, value, <combobox "Order">`).printing("Date"),
		onPanel("`get html`", "get, html, "+link).printing("beta.md"),
		onPanel("`get attr`", "get, attr, "+link+", href").printing("#beta"),
		onPanel("`get count`", "get, count, .entry").printing("2"),
		onPanel("`get box`", "get, box, "+link).printing("width"),
		onPanel("`get styles`", "get, styles, "+link).printing("color"),
		onPanel("`is visible`", "is, visible, "+link).printing("true"),
		onPanel("`is visible`, no match", "is, visible, #none").peer("").printing("false"),
		onPanel("`is enabled`", "is, enabled, "+field).printing("true"),
		onPanel("`is checked`", `is, checked, <checkbox "Keep beta">`).printing("false"),
		onPanel("`is editable`", "is, editable, "+field).peer("").printing("true"),
		onPanel("`is focused`", "is, focused, "+field).peer("").printing("true"),
		onPanel("`eval`", "eval, 6*7").printing("42"),
		onPanel("`wait` by selector", "wait, #go"),
		onPanel("`wait --text`", "wait, --text, beta.md"),
		onPanel("`expect` by ref", "expect, "+link+", text, beta.md").peer("get, text, " + link),
		onPanel("`expect --text`", "expect, --text, beta.md").peer("wait, --text, beta.md"),
		onPanel("`find`", "find, beta").peer("snapshot, -i").printing("beta.md"),
		onPanel("`snapshot -i`", "snapshot, -i").printing("beta.md"),
		onPanel("`screenshot`", "screenshot"),
		onPanel("`diff screenshot`", "diff, screenshot, --against, own.png, --max-pixels, 1%").peer("diff, screenshot, --baseline, <HOME>/peer.png").
			after("diff, screenshot, --against, own.png, --update", "screenshot, ./peer.png"),
		onPanel("`highlight` for 1 ms", "highlight, "+link+", --duration, 1").peer("highlight, " + link),
		onPanel("`console`", "console").logged().printing("a remark"),
		onPanel("`errors`", "errors").logged(),
		onPanel("`network`", "network").peer("network, requests").logged().printing("/parcel"),
		onPanel("`list`", "list").peer("tab, list").printing("Bench"),
		onPanel("`observe`", "observe").peer("").printing("Query"),
	}
}

func actingCommands() []work {
	const button, box, list = `<button "Go">`, `<checkbox "Keep alpha">`, `<combobox "Order">`
	const clicked, typed = "seen.click === <R>", "query.value === 'ten digits'.repeat(<R>)"
	return []work{
		onPanel("`click` by ref", "click, "+button).proving(clicked),
		onPanel("`click` by selector", "click, #go").proving(clicked),
		onPanel("`click` by test id", "click, testid=go").peer("find, testid, go, click").proving(clicked),
		onPanel("`click` by role and name", `click, button "Go"`).peer("find, role, button, click, --name, Go").proving(clicked),
		onPanel("`click` by text", "click, text=Parcel").peer("find, text, Parcel, click").proving(clicked),
		onPanel("`dblclick`", "dblclick, "+button).proving("seen.dblclick === <R>"),
		onPanel("`hover`, twice", "hover, "+box+"; hover, "+button).proving("go.matches(':hover')"),
		onPanel("`focus`, twice", "focus, "+box+"; focus, "+button).proving("seen.focusin === 2 * <R>"),
		onPanel("`check`, `uncheck`", "check, "+box+"; uncheck, "+box).proving("seen.change === 2 * <R>"),
		onPanel("`select`, twice", "select, "+list+", Kind; select, "+list+", Date").proving("seen.change === 2 * <R>"),
		onPanel("`scrollintoview`, twice", `scrollintoview, <link "first shelf">; scrollintoview, <link "last shelf">`).proving("shelf.scrollTop > 1900"),
		onPanel("`scroll`", "scroll, down, 50, --in, #shelf").peer("scroll, down, 50, --selector, #shelf").proving("shelf.scrollTop === 50 * <R>"),
		onPanel("`drag`", `drag, <button "Parcel">, <button "Bin">`).proving("seen.drop === <R>"),
		onPanel("`upload`, twice", "upload, #paper, <HOME>/click.yaml; upload, #paper, <HOME>/empty.txt").proving("seen.change === 2 * <R>"),
		onPanel("`fill`", `fill, <textbox "Query">, round <N>`).proving("query.value === 'round <N>'"),
		onPanel("`type`, 10 keys", "type, ten digits").peer("keyboard, type, ten digits").proving(typed),
		onPanel("`keyboard inserttext`", "keyboard, inserttext, ten digits").proving(typed),
		onPanel("`press`", "press, a").proving("seen.keydown === <R>"),
		onPanel("`keyboard down`, `up`", "keyboard, down, Shift; keyboard, up, Shift").peer("keydown, Shift; keyup, Shift").proving("seen.keyup === <R>"),
		onPanel("`mouse move`, twice", "mouse, move, 700, 20; mouse, move, 720, 20").proving("seen.mousemove >= 2 * <R>"),
		onPanel("`mouse down`, `up`", "mouse, down; mouse, up").after("mouse, move, 700, 20", "mouse, move, 700, 20").proving("seen.mouseup === <R>"),
		onPanel("`mouse wheel`", "mouse, wheel, -20").after("mouse, move, 700, 20", "mouse, move, 700, 20"),
		onPanel("`intent`, a direct click", "intent, click Go").peer("").proving(clicked),
		onPanel("`run`, one click", "run, click.yaml").peer("").proving(clicked),
	}
}

// column is a page, and a way of running commands on it.
type column struct {
	name    string
	repeats int
	mcp     bool
}

func withPanel(name, path string) scene {
	return scene{name: name, path: path + "?panel", ready: "window.seen", calm: time.Second}
}

// runCommands prints a table of every command, on each page and through each interface.
func runCommands(ctx context.Context, o options, site string) error {
	const repeats = 20
	large := withPanel("3000 rows", "/table/3000")
	large.slow, o.playwright = true, false
	all := slices.Concat(readingCommands(), actingCommands())
	head, cells := []string{"Command"}, make([][]string, len(all))
	for i, s := range []scene{withPanel("10 rows", "/table/10"), large, withPanel("long document", "/document")} {
		columns := []column{{name: s.name}}
		if i == 0 {
			columns = append(columns, column{"in `batch`", repeats, false}, column{"over MCP", repeats, true})
		}
		for _, c := range columns {
			wanted := func(w work) bool { return o.only.MatchString("every command, " + w.name + ", " + c.name) }
			if !slices.ContainsFunc(all, wanted) {
				continue
			}
			head = append(head, c.name)
			if err := onStage(ctx, o, s, site, func(st *stage) error { return st.fillColumn(ctx, o, s, c, all, wanted, cells) }); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	if len(head) > 1 {
		fmt.Printf("\n| %s |\n|---|%s\n", strings.Join(head, " | "), strings.Repeat("--:|", len(head)-1))
	}
	for i, w := range all {
		if strings.Join(cells[i], "") != "" {
			fmt.Printf("| %s | %s |\n", w.name, strings.Join(cells[i], " | "))
		}
	}
	return nil
}

// fillColumn adds a cell to each row.
func (st *stage) fillColumn(ctx context.Context, o options, s scene, c column, all []work, wanted func(work) bool, cells [][]string) error {
	for name, text := range map[string]string{"click.yaml": "- click: css=#go\n", "empty.txt": ""} {
		if err := os.WriteFile(filepath.Join(st.home, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	for i, w := range all {
		cell := ""
		if w.repeats, w.mcp, w.slow = c.repeats, c.mcp, c.repeats > 0; wanted(w) {
			times, err := st.measure(ctx, o, s, w)
			if err != nil {
				return err
			}
			cell = strings.TrimSuffix(times[0].String()+" / "+times[2].String(), " / ")
		}
		cells[i] = append(cells[i], cell)
	}
	return nil
}
