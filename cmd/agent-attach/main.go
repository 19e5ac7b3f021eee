// Command agent-attach sees and drives a desktop app that is already running.
// This package owns the process: arguments in, text or JSON out, and the one map
// from errors to exit codes.
package main

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

func main() {
	// A call is over in milliseconds, and should not spend them collecting garbage.
	debug.SetGCPercent(400)
	os.Exit(run(interruptible(), os.Args[1:]))
}

// interruptible ends at the first signal, so that keys and listeners are
// released. A second one ends the process.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	go func() {
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		<-signals
		signal.Stop(signals)
		cancel(fault.New(fault.Interrupted, "interrupted"))
	}()
	return ctx
}

func run(ctx context.Context, words []string) int {
	if len(words) > 1 && words[0] == completeWord {
		return printCompletions(ctx, strings.TrimPrefix(words[1], "="), words[2:])
	}
	in := read(words)
	out := output{os.Stdout, os.Stderr, slices.Equal(in.Values["json"], []string{"true"})}
	switch {
	case in.Help && in.misused == nil:
		if in.broken != nil {
			out.progress("note: the app's own commands are left out: " + in.broken.Error())
		}
		return printHelp(in.table, in.Command)
	case in.misused != nil || in.broken != nil && in.Command != "version" && in.Command != "completion":
		out.json = out.json || slices.Contains(words, "--json")
		return out.print(&command.Outcome{Err: cmp.Or(in.broken, in.misused)})
	}
	runner := &command.Runner{Table: in.table, Profile: in.profile, CommandLine: in.Values, Getenv: os.Getenv, Stdin: os.Stdin, Progress: out.progress, Ask: out.asker(os.Stdin)}
	runner.Stream = func(outcome *command.Outcome) { out.print(outcome) }
	defer runner.Close()
	return out.print(runner.Run(ctx, in.Step))
}

func redirected(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	switch fault.From(err).Kind {
	case fault.Different, fault.Expectation:
		return 1
	case fault.Usage, fault.BadFile, fault.State, fault.NoBaseline, fault.Script:
		return 2
	case fault.Unreachable, fault.NoTarget, fault.AmbiguousTarget, fault.TargetGone, fault.TargetHidden, fault.Unsupported, fault.Protocol:
		return 3
	case fault.NotFound, fault.Stale, fault.Ambiguous, fault.NotActionable, fault.NotConfirmed, fault.DialogDismissed:
		return 4
	case fault.Timeout, fault.Blocked, fault.Crashed:
		return 5
	case fault.IntentNotMet, fault.Model:
		return 6
	case fault.Interrupted:
		return 130
	}
	return 3
}
