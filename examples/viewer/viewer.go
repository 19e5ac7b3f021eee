// Package viewer owns the sample app: a repository viewer in Electrobun's
// shape, with a shell view and one view for each tab. It serves the pages and
// plays the native host in a browser, or hands that part to Electron or Qt.
// Every repository in it is made up; it never reads the disk.
package viewer

import (
	"context"
	"errors"

	"agent-attach/examples/browser"
	"agent-attach/examples/desktop"
)

// Options say how to start the app.
type Options struct {
	// Port is the remote debugging port; 0 picks a free one.
	Port int
	// Headless keeps the app off the screen. Without a display it is implied.
	Headless bool
}

// App is the running sample app.
type App struct {
	// Port is the remote debugging port on 127.0.0.1.
	Port int
	// URL is where the pages are served, without a trailing slash.
	URL string
	// Browser hosts the app. It is nil under Electron and Qt.
	Browser *browser.Browser

	server *Server
	host   interface {
		Done() <-chan struct{}
		Close() error
	}
}

// Start runs the app in a browser, and returns once the shell and its tabs
// have loaded. The context bounds only the start: the app runs until Close.
func Start(ctx context.Context, opts Options) (*App, error) {
	host := newBrowserHost()
	server, err := serve(ctx, 0, host)
	if err != nil {
		return nil, err
	}
	b, err := browser.Start(ctx, browser.Options{Port: opts.Port, Headless: opts.Headless, App: server.URL + shellPath})
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	app := &App{Port: b.Port, URL: server.URL, Browser: b, server: server, host: b}
	if err := host.adopt(ctx, b, server.URL); err != nil {
		return nil, errors.Join(err, app.Close())
	}
	return app, nil
}

// StartIn is Start with Electron or Qt as the host.
func StartIn(ctx context.Context, toolkit desktop.Toolkit, opts Options) (*App, error) {
	server, err := Serve(ctx, 0)
	if err != nil {
		return nil, err
	}
	host, err := desktop.Start(ctx, desktop.Options{Toolkit: toolkit, URL: server.URL, Port: opts.Port, Headless: opts.Headless})
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return &App{Port: host.Port, URL: server.URL, server: server, host: host}, nil
}

// Done is closed once the host has exited, as it does when a person quits it.
func (a *App) Done() <-chan struct{} { return a.host.Done() }

// Close ends the host and the server.
func (a *App) Close() error {
	return errors.Join(a.host.Close(), a.server.Close())
}
