package command

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

func batchCommand() *Command {
	return &Command{
		Name: "batch", Group: GroupTest, Summary: "run commands from a file or standard input, one a line, over one connection",
		Help: "A line is quoted as in a shell, with nothing expanded, or is a JSON array; it has at most 16 MB. Blank lines and # comments " +
			"are skipped. Options given to batch hold for every line. With --json each line is answered as it arrives. " +
			"The exit code is that of the first failure.",
		Examples: []string{"batch steps.txt", "batch --json --keep-going"},
		Args:     []Param{{Name: "path", Value: "FILE", Optional: true, Help: "the commands; without it, or as -, standard input"}},
		Options:  []Param{{Name: "keep-going", Type: Switch, Help: "do not stop at the first failure"}},
		Acts:     true, RunsSteps: true, ForUser: true, Run: runBatch,
	}
}

// Batch is the result of a batch that reached its last line.
type Batch struct {
	Ran    int `json:"ran"`
	Failed int `json:"failed"`
}

// Kind implements Result.
func (Batch) Kind() string { return "batch" }

// String is empty, since each line has spoken for itself.
func (Batch) String() string { return "" }

// inBatch marks the context of a batch's steps.
type inBatch struct{}

func runBatch(ctx context.Context, c *Call) (Result, error) {
	if ctx.Value(inBatch{}) != nil || c.Stream == nil {
		return nil, fault.New(fault.Usage, "batch cannot run here").WithHint("give its commands one by one")
	}
	if _, err := c.Endpoint(); err != nil && !fault.Is(err, fault.Unreachable) { // the first line may wait for the app
		return nil, err
	}
	input, name := c.Stdin, "standard input"
	if path := c.String("path"); c.Given("path") && path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fault.New(fault.BadFile, "cannot %w", err)
		}
		defer func() { _ = file.Close() }()
		input, name = file, path
	} else if input == nil {
		return nil, fault.New(fault.Usage, "standard input is not free here").WithHint("name a file")
	} else {
		ask := c.Ask
		c.Stdin, c.Ask = nil, nil
		defer func() { c.Stdin, c.Ask = input, ask }()
	}

	var shared []string
	for _, option := range actionOptions() {
		shared = append(shared, option.Name)
	}
	defer c.Lend(shared...)()
	defer func(before bool) { c.Listen = before }(c.Listen)
	c.Listen = true
	ctx, cancel := context.WithCancel(context.WithValue(ctx, inBatch{}, true))
	defer cancel()
	return c.runLines(ctx, readLines(ctx, input, name))
}

func (c *Call) runLines(ctx context.Context, lines <-chan inputLine) (Result, error) {
	var batch Batch
	var first *Outcome
	var target string
	for number := 1; ; number++ {
		var line inputLine
		var more bool
		select {
		case line, more = <-lines:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		} else if !more {
			break
		}
		outcome, asJSON := c.runLine(ctx, line)
		if outcome == nil {
			continue
		}
		batch.Ran++
		if outcome.Line = number; outcome.Err != nil {
			failure := *fault.From(outcome.Err)
			failure.Message = fmt.Sprintf("line %d: %s", number, failure.Message)
			outcome.Err, first = &failure, cmp.Or(first, outcome)
			batch.Failed++
			// The answer to the line that ends the batch is the batch's own.
			if !c.Bool("keep-going") || line.last || ctx.Err() != nil {
				*c.Outcome = *outcome
				failure.Kind = fault.From(first.Err).Kind
				return outcome.Result, outcome.Err
			}
		}
		named := outcome.Target == target
		switch target = outcome.Target; {
		case c.Bool("json"):
		case asJSON:
			outcome = &Outcome{Result: Value{Text: strings.TrimSuffix(outcome.JSON(), "\n")}}
		case named && outcome.Err == nil && !outcome.isSentence():
			outcome.Target = "" // a line of its own for the target is due only when that changes
		}
		c.Stream(outcome)
	}
	err := c.lateDialogs(ctx)
	if first != nil {
		err = fault.New(fault.From(first.Err).Kind, "%d of %s failed, the first at line %d", batch.Failed, render.Count(batch.Ran, "command"), first.Line)
	}
	return batch, err
}

// runLine returns nil for a line without a command. asJSON says that the line itself has --json.
func (c *Call) runLine(ctx context.Context, line inputLine) (outcome *Outcome, asJSON bool) {
	if line.err != nil {
		return &Outcome{Err: line.err}, false
	}
	words, err := SplitLine(line.text)
	if err != nil {
		return &Outcome{Err: err}, false
	} else if len(words) == 0 {
		return nil, false
	}
	if words[0] == "agent-attach" { // pasted from a script
		words = words[1:]
	}
	parsed, err := c.Table.Parse(words, false)
	if err == nil && parsed.Help {
		err = fault.New(fault.Usage, "this line has no command to run").WithHint("ask for help outside the batch: agent-attach help")
	}
	if err != nil {
		return &Outcome{Err: err}, false
	}
	return c.Run(ctx, parsed.Step), slices.ContainsFunc(parsed.Values["json"], isOn)
}

// lateDialogs tells of the dialogs that were answered after their target's last step.
func (c *Call) lateDialogs(ctx context.Context) (err error) {
	for _, p := range c.pages {
		report, failure := p.Do(ctx, page.Terms{Timeout: c.Timeout()}, func(context.Context) error { return nil })
		if c.Outcome.Dialogs = append(c.Outcome.Dialogs, report.Dialogs...); fault.Is(failure, fault.DialogDismissed) {
			err = failure
		}
	}
	return err
}

type inputLine struct {
	text string
	err  error
	last bool // nothing after it can be read
}

// readLines gives each line as soon as it is there. It reads on the side, so that
// waiting for one can be interrupted.
func readLines(ctx context.Context, from io.Reader, name string) <-chan inputLine {
	lines := make(chan inputLine)
	send := func(line inputLine) bool {
		select {
		case lines <- line:
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		defer close(lines)
		scanner := bufio.NewScanner(decoded(from))
		scanner.Buffer(nil, MaxText+len("\r\n"))
		scanner.Split(anyLineEnd())
		for scanner.Scan() {
			if !send(inputLine{text: scanner.Text(), err: checkText(scanner.Bytes(), name)}) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			send(inputLine{last: true, err: fault.New(fault.BadFile, "it is longer than %d MB", MaxText>>20)})
		} else if err != nil {
			send(inputLine{last: true, err: fault.New(fault.BadFile, "cannot read %s: %w", name, err)})
		}
	}()
	return lines
}

// anyLineEnd splits at LF, CRLF or CR, without waiting to see what follows a CR.
func anyLineEnd() bufio.SplitFunc {
	afterCR, searched := false, 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && bytes.HasPrefix(data, []byte("\n")) {
			start = 1
		}
		from := max(start, searched)
		if end := bytes.IndexAny(data[from:], "\r\n"); end >= 0 {
			end += from
			afterCR, searched = data[end] == '\r', 0
			return end + 1, data[start:end], nil
		}
		if atEOF && len(data) > start {
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}
