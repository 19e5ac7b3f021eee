package intent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

// debugLog keeps the files of --debug. A nil one keeps nothing.
type debugLog struct {
	dir  string
	step int
	err  error // the first that writing met
}

// openDebugLog numbers on from the steps that the folder has, so that no earlier run is overwritten.
func openDebugLog(dir string) (*debugLog, error) {
	if dir == "" {
		return nil, nil // a nil log is a working one
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fault.New(fault.BadFile, "cannot make the folder of --debug: %w", err)
	}
	d := &debugLog{dir: dir}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		var step int
		if _, err := fmt.Sscanf(entry.Name(), "%d-", &step); err == nil {
			d.step = max(d.step, step)
		}
	}
	return d, nil
}

// add appends to a file of the present step.
func (d *debugLog) add(name, text string) {
	if d != nil {
		d.save(name, []byte(render.Plain(text)+"\n"))
	}
}

func (d *debugLog) save(name string, data []byte) {
	file, err := os.OpenFile(filepath.Join(d.dir, fmt.Sprintf("%02d-%s", d.step, name)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.Write(data)
		err = cmp.Or(err, file.Close())
	}
	d.err = cmp.Or(d.err, err)
}

// end writes the last file, and notes it if any could not be written.
func (d *debugLog) end(c *command.Call, result string) {
	if d.add("result.txt", result); d != nil && d.err != nil {
		c.Note("the files of --debug are incomplete: " + d.err.Error())
	}
}
