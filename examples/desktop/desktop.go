// Package desktop owns the sample app's real hosts, Electron and QtWebEngine,
// and the virtual display that they need where there is no screen.
package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"agent-attach/examples/process"
)

const startTimeout = time.Minute

// Toolkit makes the command that shows the app at a URL, with a debugging port. It may use an empty folder.
type Toolkit func(ctx context.Context, url string, port int, folder string) (*exec.Cmd, error)

// Options say how to start the host.
type Options struct {
	Toolkit Toolkit
	// URL is where the sample app is served.
	URL string
	// Port is the remote debugging port; 0 picks a free one.
	Port int
	// Headless puts the window on a new Xvfb. Without a display it is implied.
	Headless bool
}

// Host is a running host.
type Host struct {
	// Port is the remote debugging port on 127.0.0.1.
	Port int
	// Display is the X display that has the window, such as ":1".
	Display string

	xvfb, program *process.Group
	folder        string
}

// Start runs a host and returns once the shell and its tabs have loaded. The
// context bounds only the start: the host runs until Close.
func Start(ctx context.Context, opts Options) (*Host, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	h := &Host{Display: os.Getenv("DISPLAY")}
	if opts.Headless || h.Display == "" {
		if err := h.startXvfb(ctx); err != nil {
			return nil, errors.Join(err, h.Close())
		}
	}
	if err := h.startProgram(ctx, opts); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// Done is closed once the window is gone.
func (h *Host) Done() <-chan struct{} { return h.program.Done() }

// Close ends the host, and the display if Start made one.
func (h *Host) Close() error {
	for _, group := range []*process.Group{h.program, h.xvfb} {
		if group != nil {
			group.Stop()
		}
	}
	return os.RemoveAll(h.folder)
}

func (h *Host) startXvfb(ctx context.Context) (err error) {
	// With -displayfd, Xvfb picks a free display and prints its number when ready.
	h.xvfb, err = process.Start(exec.CommandContext(context.WithoutCancel(ctx),
		"Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"))
	if err != nil {
		return err
	}
	number := regexp.MustCompile(`(?m)^\d+$`)
	return h.xvfb.WaitUntil(ctx, func() bool {
		h.Display = ":" + number.FindString(h.xvfb.Output())
		return h.Display != ":"
	})
}

func (h *Host) startProgram(ctx context.Context, opts Options) (err error) {
	if h.Port, err = process.FreePort(ctx, opts.Port); err != nil {
		return err
	}
	if h.folder, err = os.MkdirTemp("", "agent-attach-host-"); err != nil {
		return err
	}
	cmd, err := opts.Toolkit(context.WithoutCancel(ctx), opts.URL, h.Port, h.folder)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Environ(), "DISPLAY="+h.Display)
	if h.program, err = process.Start(cmd); err != nil {
		return err
	}
	return h.program.WaitUntil(ctx, func() bool { return strings.Contains(h.program.Output(), "Host ready") })
}
