package flow

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

func trustCommand(profile *Profile) *command.Command {
	return &command.Command{
		Name: "trust", Group: command.GroupApp, ForUser: true, Changes: true, Summary: "let the agent-attach.yaml found here run its code, until it changes",
		Help:     "Read the profile first: its commands run JavaScript in your app. Trust covers it and the workflows that its commands name.",
		Examples: []string{"trust", "trust --revoke"},
		Args:     []command.Param{{Name: "path", Value: "FILE", Optional: true, Help: "another profile than the one found here"}},
		Options:  []command.Param{{Name: "revoke", Type: command.Switch, Help: "stop trusting it"}},
		Run: func(_ context.Context, c *command.Call) (result command.Result, err error) {
			chosen := profile
			switch {
			case !c.Typed(): // a file of steps may have come with the profile
				return nil, fault.New(fault.Usage, "a workflow or a batch cannot give trust").WithHint("agent-attach trust")
			case c.ReadOnly() && !c.Bool("revoke"):
				return nil, fault.New(fault.Usage, "trust lets a profile run code, and agent-attach is read-only here")
			case c.Given("path"):
				if chosen, err = LoadProfile(c.String("path"), c.Getenv); err != nil {
					return nil, err
				}
			}
			if chosen == nil {
				return nil, fault.New(fault.BadFile, "there is no %s.yaml in this folder or above it", profileStem).WithHint("agent-attach trust FILE")
			}
			return chosen.trust(c.Runner, !c.Bool("revoke"))
		},
	}
}

// record is the file in which trust for this profile is kept, and what that must hold.
func (p *Profile) record(runner *command.Runner) (path, content string, err error) {
	state, err := runner.StateDir()
	if err != nil {
		return "", "", err
	}
	// The folder is resolved but the file is not, since its paths are relative to where it was found.
	folder, err := filepath.EvalSymlinks(filepath.Dir(p.file))
	if err == nil {
		folder, err = realPath(folder)
	}
	if err != nil {
		return "", "", fault.New(fault.BadFile, "cannot tell where %s is: %w", p.file, err)
	}
	file := filepath.Join(folder, filepath.Base(p.file))
	return filepath.Join(state, "trusted", fmt.Sprintf("%x", sha256.Sum256([]byte(file)))), fmt.Sprintf("sha256:%x %s\n", p.content.Sum(nil), file), nil
}

// realPath makes a path absolute from the working folder as it really is, which is how the system reads "..".
func realPath(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, path), err
}

func (p *Profile) isRecorded(runner *command.Runner) bool {
	path, content, err := p.record(runner)
	if err != nil {
		return false
	}
	recorded, err := os.ReadFile(path)
	return err == nil && string(recorded) == content
}

func (p *Profile) trust(runner *command.Runner, on bool) (command.Result, error) {
	path, content, err := p.record(runner)
	if err != nil {
		return nil, err
	}
	summary := fmt.Sprintf("Trusted %s as it is now, with %s", p.file, render.Count(len(p.commands), "command"))
	if !on {
		summary = p.file + " is not trusted any more"
		if err = os.Remove(path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	} else if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		return nil, fault.New(fault.State, "cannot record trust: %w", err).WithHint("set AGENT_ATTACH_STATE_DIR to a folder of your own")
	}
	return command.Action{Summary: summary}, nil
}

func (p *Profile) distrust(consequence string) error {
	return fault.New(fault.BadFile, "%s is not trusted, or has changed since it was, so %s", p.file, consequence).
		WithHint("read it, and if it is safe: agent-attach trust")
}
