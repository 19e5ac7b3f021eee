package flow

import (
	"fmt"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
)

// problems collects what is wrong with a file, so that one run shows it all.
type problems []*fault.Error

func (p *problems) add(err *fault.Error) { *p = append(*p, err) }

// err is the first problem, with the others as its details.
func (p problems) err() error {
	const most = 20
	if len(p) == 0 {
		return nil
	}
	first := *p[0]
	for _, other := range p[1:min(len(p), most)] {
		first.Details = append(first.Details, other.Message)
	}
	if len(p) > most {
		first.Details = append(first.Details, fmt.Sprintf("and %d more", len(p)-most))
	}
	return &first
}

// only checks that a node is a mapping with no keys but some. what names it.
func (p *problems) only(n *node, what string, keys ...string) {
	if !n.blank() && n.shape != mapping {
		p.add(n.wrong("%s must be a mapping with some of: %s", what, strings.Join(keys, ", ")))
		return
	}
	for _, value := range p.entries(n, what) {
		if !slices.Contains(keys, value.key) {
			p.add(value.wrong("%s has no key %q", what, value.spelling).WithHint("its keys are %s", strings.Join(keys, ", ")))
		}
	}
}

// entries are the values of what must be a mapping, if it is there at all.
func (p *problems) entries(n *node, what string) []*node {
	if n.blank() {
		return nil
	} else if n.shape != mapping {
		p.add(n.wrong("%s must be a mapping, with a name and a colon on each line", what))
		return nil
	}
	return n.items
}

// template is the text of what must be a scalar, if it is there at all.
func (p *problems) template(n *node) template {
	if n.blank() {
		return ""
	} else if n.shape != scalar {
		p.add(n.wrong("a single value is needed here, not a list or a mapping").WithHint(`put quotes around text that starts with [ or {, or has ": " in it`))
	}
	return n.text
}

// text is for where placeholders have no meaning.
func (p *problems) text(n *node) string { return p.template(n).String() }

func (p *problems) flag(n *node) bool {
	on, known := command.Truth(p.text(n))
	if !known {
		p.add(n.wrong("%s must be true or false, not %q", n.spelling, n.text.String()))
	}
	return on
}

// checkVersion comes before all else, since a newer format may have any keys.
func checkVersion(root *node) error {
	if version := root.get("version"); !version.blank() && strings.TrimSuffix(version.text.String(), ".0") != formatVersion {
		return version.wrong("this is format version %s, and this agent-attach knows only version %s", version.text, formatVersion).
			WithHint("upgrade agent-attach; version is that of the file format, not of your app")
	}
	return nil
}
