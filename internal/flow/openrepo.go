package flow

import (
	"cmp"
	"context"
	_ "embed"
	"regexp"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

//go:embed open-repo.yaml
var openRepoSource string

// builtinFile is where run --list says that it is.
const builtinFile = "(built in)"

func openRepoWorkflow() (*workflow, error) {
	w, err := parseWorkflow("open-repo", openRepoSource)
	if err == nil {
		w.derive = func(args arguments) { args.values["name"] = repositoryName(args.values["path"]) }
	}
	return w, err
}

// repositoryName is the part of a location that an app shows once it has opened it.
func repositoryName(location string) string {
	if match := regexp.MustCompile(`^https?://[^/]+/[^/]+/([^/?#]+)`).FindStringSubmatch(location); match != nil {
		location = match[1]
	}
	location = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(location), `/\`), ".git")
	return cmp.Or(location[strings.LastIndexAny(location, `/\`)+1:], "/")
}

func openRepo(ctx context.Context, c *command.Call) (command.Result, error) {
	w, err := openRepoWorkflow()
	if err != nil {
		return nil, err
	}
	args := newArguments()
	args.values["path"], args.values["tab"] = c.String("path"), c.String("tab")
	if strings.TrimSpace(c.String("path")) == "" {
		return nil, fault.New(fault.Usage, "the path is empty")
	} else if c.Given("tab") {
		c = c.On(c.String("tab"))
	}
	report, err := runAsCommand(ctx, c, w, args)
	if err != nil {
		return nil, err
	}
	c.Outcome.Target = report.Steps[len(report.Steps)-1].outcome.Target
	return command.Action{Summary: "Opened " + render.Quote(c.String("path"))}, nil
}
