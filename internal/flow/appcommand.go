package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"agent-attach/internal/command"
)

// appCommand is one of the app's own commands: a call of its bridge, or a workflow.
type appCommand struct {
	place
	name, description string
	params            []param
	planner           bool
	reads             bool // it changes nothing

	call, target string
	workflow     *workflow
}

func (p *Profile) parseCommand(found *problems, n *node) *appCommand {
	a := &appCommand{place: n.place, name: n.key, description: found.text(n.get("description")), planner: found.flag(n.get("planner"))}
	if first, second, two := strings.Cut(a.name, " "); !isName(first) || two && !isName(second) {
		found.add(n.wrong("%q cannot be a command's name, which is one or two words of letters, digits and -", n.spelling))
	}
	switch {
	case !n.get("call").blank():
		found.only(n, "a command with call", "description", "planner", "params", "call", "target", "read-only")
		a.params, a.target, a.reads = found.params(n.get("params")), found.text(n.get("target")), found.flag(n.get("read-only"))
		if a.call = found.text(n.get("call")); len(n.get("call").text.names()) > 0 {
			found.add(n.get("call").wrong("call names a function, which gets the parameters as its arguments").WithHint(`as in call: window.app.open, or call: "path => app.open({path})"`))
		}
	case !n.get("workflow").blank():
		found.only(n, "a command with workflow", "description", "planner", "workflow")
		file := p.beside(found.text(n.get("workflow")))
		source, err := p.read(file)
		if err == nil {
			a.workflow, err = parseWorkflow(file, source)
		}
		if err != nil {
			found.add(n.get("workflow").blame(err))
			return a
		}
	case n.get("instructions") != nil:
		found.only(n, "a command with instructions", "description", "planner", "params", "target", "url", "timeout", "instructions")
		a.workflow = found.workflow(n)
	default:
		found.add(n.wrong("the command %s needs one of call, workflow and instructions", a.name))
	}
	if a.workflow != nil {
		a.params, a.description, a.workflow.sealed = a.workflow.params, cmp.Or(a.description, a.workflow.description), p.named == ""
	}
	return a
}

// table makes the entries of the app's commands. They may not take the names of others.
func (p *Profile) table(taken command.Table) (command.Table, error) {
	var found problems
	var table command.Table
	for _, a := range p.commands {
		first, _, _ := strings.Cut(a.name, " ")
		if taken.Find(first) != nil || len(taken.Family(first)) > 0 || slices.Contains([]string{"help", "if", "then", "else", "repeatedly", "target", "url"}, first) {
			found.add(a.wrong("%s is a word of agent-attach itself; give the command another name", first))
		}
		table = append(table, a.entry(&found, p))
	}
	return table, found.err()
}

func (a *appCommand) entry(found *problems, p *Profile) *command.Command {
	c := &command.Command{
		Name: a.name, Group: command.GroupApp, Summary: cmp.Or(caption(a.description), "a command of the app"),
		Help: "It comes from " + caption(p.file) + ".", Acts: !a.reads, Planner: a.planner && p.trusted,
	}
	if !p.trusted {
		c.Summary += " (needs agent-attach trust)"
	}
	taken := slices.Concat((&command.Command{Acts: true}).OwnOptions(), command.GlobalOptions(), []command.Param{secretOption()})
	// Those that must be given come first, since arguments go by position.
	params := slices.Clone(a.params)
	slices.SortStableFunc(params, func(a, b param) int { return cmp.Compare(a.rank(), b.rank()) })
	for _, param := range params {
		if slices.ContainsFunc(taken, func(option command.Param) bool { return option.Name == param.name }) {
			found.add(param.wrong("%s is an option of every command; give the parameter another name", param.spelling))
		}
		if param.secret {
			c.Options = []command.Param{secretOption()}
			continue
		}
		arg := command.Param{Name: param.name, Help: caption(param.description), Optional: param.rank() > 0}
		if !arg.Optional {
			arg.Type = command.Text
		}
		c.Args = append(c.Args, arg)
	}
	c.Examples = []string{c.Usage()}
	c.Run = func(ctx context.Context, c *command.Call) (command.Result, error) {
		if !p.trusted {
			return nil, p.distrust("its commands do not run")
		}
		return a.run(ctx, c)
	}
	return c
}

func (p param) rank() int {
	if p.required && p.env == "" {
		return 0
	}
	return 1
}

func (a *appCommand) run(ctx context.Context, c *command.Call) (command.Result, error) {
	args := newArguments()
	for _, arg := range c.Command.Args {
		if c.Given(arg.Name) {
			args.values[arg.Name] = c.String(arg.Name)
		}
	}
	// A parameter that is called "param" is not the option.
	if err := args.take(command.Values{"secret": c.Step.Values["secret"]}, c.Runner, a.params); err != nil {
		return nil, err
	}
	if a.workflow == nil {
		return a.callBridge(ctx, c, args)
	}
	report, err := runAsCommand(ctx, c, a.workflow, args)
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (a *appCommand) callBridge(ctx context.Context, c *command.Call, args arguments) (command.Result, error) {
	given := maps.Clone(args.values)
	if err := args.complete(a.params, c.Getenv); err != nil {
		return nil, err
	}
	// What is left out at the end is undefined to the function, so that its own defaults apply.
	var values []any
	needed := 0
	for _, p := range a.params {
		value := args.values[p.name]
		if values = append(values, value); args.secret[p.name] {
			c.Secrets.Add(value)
		}
		if _, explicit := given[p.name]; explicit || value != "" {
			needed = len(values)
		}
	}
	if a.target != "" && !c.Given("target") {
		c = c.On(a.target)
	}
	return c.Visit(ctx, func(ctx context.Context, v *command.Visit) (command.Result, error) {
		result, err := v.Page.CallBridge(ctx, a.call, values[:needed]...)
		if result == nil || string(result) == "null" && !a.reads {
			return command.Action{Summary: "Called " + a.name}, err
		}
		return command.JSONValue(result), err
	})
}
