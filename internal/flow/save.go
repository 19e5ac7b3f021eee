package flow

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/internal/intent"
	"agent-attach/render"
)

// withSave gives the table's intent the option --save.
func withSave(table command.Table) command.Table {
	at := slices.IndexFunc(table, func(c *command.Command) bool { return c.Name == "intent" })
	if at < 0 {
		return table
	}
	entry, plain := *table[at], table[at].Run
	entry.Options = append(slices.Clip(entry.Options), command.Param{Name: "save", Value: "FILE", Help: "write the steps that worked as a workflow, which needs no model"}, overwriteOption())
	entry.Run = func(ctx context.Context, c *command.Call) (command.Result, error) {
		path := c.String("save")
		if !c.Given("save") {
			return plain(ctx, c)
		} else if c.Bool("dry-run") {
			return nil, fault.New(fault.Usage, "--save writes steps that worked, and --dry-run takes none")
		} else if err := checkWritable(c, path); err != nil {
			return nil, err
		}
		result, err := plain(ctx, c)
		done, _ := result.(intent.Result)
		if err != nil || len(done.Steps) == 0 {
			c.Note(path + " was not written: " + map[bool]string{true: "the request was not met", false: "it took no step"}[err != nil])
			return result, err
		}
		if err = draftOf(c, done.Steps).save(path, c.Table); err == nil {
			c.Note("saved " + render.Count(len(done.Steps), "step") + " to " + path)
		}
		return result, err
	}
	table = slices.Clone(table)
	table[at] = &entry
	return table
}

func draftOf(c *command.Call, performed []intent.Performed) *draft {
	d := &draft{secrets: &c.Secrets}
	variables := map[string]param{"password": {secret: true}} // what intent calls one that was spelled out
	for _, pair := range c.Strings("var") {
		name, value, _ := strings.Cut(pair, "=")
		variables[strings.TrimSpace(name)] = param{fallback: value}
	}
	for _, name := range c.Strings("secret") {
		variables[name] = param{secret: true, env: name}
	}
	declared := map[string]template{}
	goal := strings.Join(c.Strings("goal"), " ")
	_, optional := cutIfFound(template(goal))
	for _, p := range performed {
		s := draftStep(p, func(name string) template {
			variable, known := variables[name]
			if !known && strings.HasPrefix(name, "password") {
				variable, known = variables["password"], true
			}
			if known && declared[name] == "" {
				variable.spelling = slug(name, "_", len(name), "value")
				declared[name] = d.declare(variable)
			}
			return declared[name]
		})
		s.aim.target = cmp.Or(s.aim.target, strings.Join(c.Step.Values["target"], ""))
		s.ifFound = optional && len(performed) == 1 && s.values["locator"] != nil
		d.steps = append(d.steps, s)
	}
	// The request may spell out a password.
	if !slices.ContainsFunc(d.params, func(p param) bool { return p.secret }) && !hasCredential(goal) {
		d.description = c.Secrets.ScrubAll(goal)
	}
	return d
}

// draftStep turns a step of intent into one of a workflow. variable says what stands for {{name}}, or "" if that is only text.
func draftStep(p intent.Performed, variable func(name string) template) drafted {
	s := drafted{command: p.Step.Command, values: map[string][]template{}, aim: aim{target: p.Target}}
	for _, name := range slices.Sorted(maps.Keys(p.Step.Values)) {
		for _, value := range p.Step.Values[name] {
			s.values[name] = append(s.values[name], template(regexp.MustCompile(`\{\{[^{}]+\}\}`).ReplaceAllStringFunc(value, func(braced string) string {
				return cmp.Or(string(variable(strings.Trim(braced, "{ }"))), braced)
			})))
		}
	}
	return s
}
