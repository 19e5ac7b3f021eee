// Command sample-app runs the sample repository viewer until it is interrupted,
// as something for agent-attach to attach to.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"agent-attach/examples/desktop"
	"agent-attach/examples/viewer"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "sample-app:", err)
		os.Exit(1)
	}
}

func run() error {
	var opts viewer.Options
	flag.IntVar(&opts.Port, "port", 0, "remote debugging port, or with --serve-only the HTTP port (default: a free one)")
	flag.BoolVar(&opts.Headless, "headless", false, "show no window (implied without a display)")
	serveOnly := flag.Bool("serve-only", false, "serve the pages and start no host")
	useQt := flag.Bool("qt", false, "host the app in QtWebEngine instead of a browser")
	useElectron := flag.Bool("electron", false, "host the app in Electron instead of a browser")
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if *serveOnly {
		return serve(ctx, opts.Port)
	}

	var app *viewer.App
	var err error
	switch {
	case *useQt && *useElectron:
		return errors.New("--qt and --electron name two hosts")
	case *useQt:
		app, err = viewer.StartIn(ctx, desktop.Qt, opts)
	case *useElectron:
		app, err = viewer.StartIn(ctx, desktop.Electron(), opts)
	default:
		app, err = viewer.Start(ctx, opts)
	}
	if err != nil {
		return err
	}
	fmt.Printf("Sample app ready: AGENT_ATTACH_PORT=%d\n", app.Port)
	select {
	case <-ctx.Done():
	case <-app.Done():
	}
	return app.Close()
}

func serve(ctx context.Context, port int) error {
	server, err := viewer.Serve(ctx, port)
	if err != nil {
		return err
	}
	fmt.Println("Sample app served:", server.URL)
	<-ctx.Done()
	return server.Close()
}
