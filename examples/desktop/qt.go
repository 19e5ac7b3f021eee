package desktop

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

//go:embed qt.py
var qtScript string

// Qt hosts the app in QtWebEngine.
func Qt(ctx context.Context, url string, port int, _ string) (*exec.Cmd, error) {
	// A distribution's PyQt is installed for its own Python, not the first on PATH.
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("AGENT_ATTACH_PYTHON"), "/usr/bin/python3"), "-", url)
	cmd.Stdin = strings.NewReader(qtScript)
	cmd.Env = append(os.Environ(), "QT_QPA_PLATFORM=xcb", "QTWEBENGINE_REMOTE_DEBUGGING="+strconv.Itoa(port))
	return cmd, nil
}
