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
	fmt.Println("| Work | Page | agent-attach | floor | agent-browser | playwright-cli | Ratio | Output | Peak MB |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, s := range scenes() {
		s.work = slices.DeleteFunc(s.work, func(w work) bool { return !o.only.MatchString(w.name + ", " + s.name) })
		if len(s.work) == 0 {
			continue
		}
		if err := onStage(ctx, o, s, site.URL, func(st *stage) error { return st.measureAll(ctx, o, s) }); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if o.only.MatchString(jobsName) {
		return runJobs(ctx, o)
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
		if err := st.measure(ctx, o, s, w); err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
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

func (st *stage) measure(ctx context.Context, o options, s scene, w work) error {
	rounds := o.rounds
	if s.slow || w.slow {
		rounds = max(1, rounds/3)
	}
	samples := make([][]sample, len(st.tools))
	failed := make([]bool, len(st.tools))
	// The first round warms each tool up, and is not counted.
	for round := 0; round <= rounds; round++ {
		for i, t := range st.tools {
			if failed[i] || w.steps[t.name] == nil || t.absent {
				continue
			}
			one, err := st.perform(ctx, t, w, round)
			switch {
			case err != nil && t.name == ours:
				return err
			case err != nil:
				fmt.Fprintf(os.Stderr, "%s failed at %s, %s: %.300v\n", t.name, w.name, s.name, err)
				failed[i] = true
			case round > 0:
				samples[i] = append(samples[i], one)
			}
		}
	}
	fmt.Println(row(w, s, samples, failed))
	return nil
}

func median(samples []sample) sample {
	if len(samples) == 0 {
		return sample{}
	}
	slices.SortFunc(samples, func(a, b sample) int { return int(a.took - b.took) })
	return samples[len(samples)/2]
}

// row writes a line of the table. The tools are in the order of toolsFor.
func row(w work, s scene, samples [][]sample, failed []bool) string {
	cells := []string{w.name, s.name}
	var fastest time.Duration
	for i := range samples {
		took := median(samples[i]).took / time.Duration(max(1, w.repeats))
		switch {
		case failed[i]:
			cells = append(cells, "failed")
		case took == 0:
			cells = append(cells, "")
		default:
			cells = append(cells, milliseconds(took))
			if i >= 2 && (fastest == 0 || took < fastest) {
				fastest = took
			}
		}
	}
	own, peer := median(samples[0]), median(samples[2])
	repeats := max(1, w.repeats)
	ratio, output, memory := "", size(len(own.output)/repeats), fmt.Sprint(own.peak>>20)
	if fastest > 0 {
		ratio = fmt.Sprintf("%.1fx", float64(fastest)*float64(repeats)/float64(own.took))
	}
	if peer.took > 0 {
		output += " / " + size(len(peer.output)/repeats)
		memory += fmt.Sprint(" / ", peer.peak>>20)
	}
	return "| " + strings.Join(append(cells, ratio, output, memory), " | ") + " |"
}

func milliseconds(d time.Duration) string {
	if d < 20*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f", d.Seconds()*1000)
}

func size(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f kB", float64(bytes)/1000)
}
