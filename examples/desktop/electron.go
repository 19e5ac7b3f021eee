package desktop

import (
	"cmp"
	"context"
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

//go:embed electron/package.json electron/*.js
var electronApp embed.FS

// Electron hosts the app in Electron, which gets these further switches.
func Electron(switches ...string) Toolkit {
	return func(ctx context.Context, url string, port int, folder string) (*exec.Cmd, error) {
		args := append([]string{
			filepath.Join(folder, "electron"), "--site=" + url, "--remote-debugging-port=" + strconv.Itoa(port),
			"--user-data-dir=" + filepath.Join(folder, "data"), "--ozone-platform=x11", "--disable-gpu",
		}, switches...)
		if os.Geteuid() == 0 {
			// Chromium refuses to start as root with its sandbox on.
			args = append(args, "--no-sandbox")
		}
		return exec.CommandContext(ctx, cmp.Or(os.Getenv("AGENT_ATTACH_ELECTRON"), "electron"), args...), os.CopyFS(folder, electronApp)
	}
}
