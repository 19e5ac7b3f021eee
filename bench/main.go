// Command bench times agent-attach beside its peers: as whole processes, in
// turn, on the same live page, checking that each did the work. scripts/bench runs it.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agent-attach/examples/browser"
)

type options struct {
	peers      string
	only       *regexp.Regexp
	rounds     int
	playwright bool
}

func main() {
	var o options
	flag.StringVar(&o.peers, "peers", "", "the node_modules folder that has the peers")
	flag.IntVar(&o.rounds, "rounds", 15, "how often to run each piece of work; slow ones run a third as often")
	flag.BoolVar(&o.playwright, "playwright", true, "also time playwright-cli")
	only := flag.String("only", "", "a regular expression for the rows to run, as in 'click.*300 rows'")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if o.only, err = regexp.Compile(*only); err == nil {
		err = run(ctx, o)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	site := httptest.NewServer(http.HandlerFunc(servePage))
	defer site.Close()
	if err := runScenes(ctx, o, site.URL); err != nil {
		return err
	}
	if err := runCommands(ctx, o, site.URL); err != nil || !o.only.MatchString(jobsName) {
		return err
	}
	return runJobs(ctx, o)
}

func runScenes(ctx context.Context, o options, site string) error {
	fmt.Println("| Work | Page | agent-attach | floor | agent-browser | playwright-cli | Ratio | Output | Peak MB |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, s := range scenes() {
		s.work = slices.DeleteFunc(s.work, func(w work) bool { return !o.only.MatchString(w.name + ", " + s.name) })
		if len(s.work) == 0 {
			continue
		}
		if err := onStage(ctx, o, s, site, func(st *stage) error { return st.measureAll(ctx, o, s) }); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// stage is a page in a browser of its own, with every tool attached.
type stage struct {
	home    string
	browser *browser.Browser
	page    string
	tools   []*tool
}

func (st *stage) tool(name string) *tool {
	return st.tools[slices.IndexFunc(st.tools, func(t *tool) bool { return t.name == name })]
}

// onStage sets up a scene for as long as a function runs.
func onStage(ctx context.Context, o options, s scene, site string, run func(*stage) error) error {
	home, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	url := site + s.path
	if s.start != nil {
		app, err := s.start(ctx, home, filepath.Join(home, "project"))
		if err != nil {
			return err
		}
		defer app.Stop()
		url = app.URL
	}
	st := &stage{home: home}
	if st.browser, err = browser.Start(ctx, browser.Options{Headless: true, App: url, Args: []string{"--site-per-process"}}); err != nil {
		return err
	}
	defer func() { _ = st.browser.Close() }()
	if err := st.awaitPage(ctx, s); err != nil {
		return err
	}
	st.tools = toolsFor(o, st, s)
	for _, t := range st.tools {
		defer t.stop(ctx)
	}
	return run(st)
}

func (st *stage) measureAll(ctx context.Context, o options, s scene) error {
	for _, w := range s.work {
		times, err := st.measure(ctx, o, s, w)
		if err != nil {
			return err
		}
		fmt.Println(row(w, s, times))
	}
	return nil
}

func (st *stage) awaitPage(ctx context.Context, s scene) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	pages, err := st.browser.Pages(ctx)
	if err != nil {
		return err
	}
	st.page = pages[0].ID
	if err := st.browser.WaitFor(ctx, st.page, "document.readyState === 'complete' && !!("+s.ready+")"); err != nil {
		return err
	}
	time.Sleep(s.calm)
	return nil
}

// sample is one run of a piece of work by one tool.
type sample struct {
	took   time.Duration
	output string
	peak   int64 // bytes
}

// timing is a tool's median run of a piece of work. It is zero if the tool has no such work.
type timing struct {
	sample
	failed bool
}

// measure times a piece of work for each tool, in the order of toolsFor.
func (st *stage) measure(ctx context.Context, o options, s scene, w work) ([]timing, error) {
	rounds := o.rounds
	if s.slow || w.slow {
		rounds = max(1, rounds/3)
	}
	samples := make([][]sample, len(st.tools))
	times := make([]timing, len(st.tools))
	// The first round warms each tool up, and is not counted.
	for round := 0; round <= rounds; round++ {
		for i, t := range st.tools {
			if times[i].failed || w.steps[t.name] == nil || t.absent {
				continue
			}
			one, err := st.perform(ctx, t, w, round)
			switch {
			case err != nil && t.name == ours:
				return nil, fmt.Errorf("%s: %w", w.name, err)
			case err != nil:
				fmt.Fprintf(os.Stderr, "%s failed at %s, %s: %.300v\n", t.name, w.name, s.name, err)
				times[i].failed, samples[i] = true, nil
			case round > 0:
				one.took /= time.Duration(max(1, w.repeats))
				samples[i] = append(samples[i], one)
			}
		}
	}
	for i, runs := range samples {
		if slices.SortFunc(runs, func(a, b sample) int { return int(a.took - b.took) }); len(runs) > 0 {
			times[i].sample = runs[len(runs)/2]
		}
	}
	return times, nil
}

func (t timing) String() string {
	switch {
	case t.failed:
		return "failed"
	case t.took == 0:
		return ""
	case t.took < 20*time.Millisecond:
		return fmt.Sprintf("%.1f", t.took.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f", t.took.Seconds()*1000)
}

// row writes a line of the table of scenes.
func row(w work, s scene, times []timing) string {
	cells := []string{w.name, s.name}
	var fastest time.Duration
	for i, t := range times {
		if cells = append(cells, t.String()); i >= 2 && t.took > 0 && (fastest == 0 || t.took < fastest) {
			fastest = t.took
		}
	}
	own, peer := times[0], times[2]
	ratio, output, memory := "", size(len(own.output)), fmt.Sprint(own.peak>>20)
	if fastest > 0 {
		ratio = fmt.Sprintf("%.1fx", float64(fastest)/float64(own.took))
	}
	if peer.took > 0 {
		output += " / " + size(len(peer.output))
		memory += fmt.Sprint(" / ", peer.peak>>20)
	}
	return "| " + strings.Join(append(cells, ratio, output, memory), " | ") + " |"
}

func size(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f kB", float64(bytes)/1000)
}
