package viewer

import (
	"context"
	"embed"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"
)

const (
	shellPath = "/mainview/"
	tabPath   = "/tabview/index.html"
)

//go:embed web
var web embed.FS

// Server serves the app's pages on the loopback interface.
type Server struct {
	// URL is the server's origin, without a trailing slash.
	URL string

	http *http.Server
}

// Serve serves the pages for a host that manages the tabs itself, as
// those in examples/desktop do. Port 0 picks a free one.
func Serve(ctx context.Context, port int) (*Server, error) {
	return serve(ctx, port, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "no native host is running", http.StatusNotImplemented)
	}))
}

func serve(ctx context.Context, port int, host http.Handler) (*Server, error) {
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler(shellPath, http.StatusFound))
	mux.HandleFunc("GET /", serveFile)
	mux.HandleFunc("GET /api/repository", serveRepository)
	mux.Handle("PUT /host/tabs", host)

	s := &Server{
		URL:  "http://" + listener.Addr().String(),
		http: &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second},
	}
	go func() { _ = s.http.Serve(listener) }() // It returns when Close is called.
	return s, nil
}

// Close stops the server.
func (s *Server) Close() error { return s.http.Close() }

// serveFile stands in for http.FileServer, which would redirect a tab away
// from the index.html that Electrobun's URLs have.
func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	data, err := web.ReadFile(path.Join("web", name))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, strings.NewReader(string(data)))
}
