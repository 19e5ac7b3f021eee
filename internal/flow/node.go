package flow

import (
	"fmt"
	"slices"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/render"
)

type shape int

const (
	empty shape = iota
	scalar
	list
	mapping
)

// node is a piece of a YAML file. Every scalar is text, as it was typed.
type node struct {
	place
	shape shape
	text  template
	items []*node // of a list, or the values of a mapping
	// key is what a value of a mapping is filed under, in lower case and with dashes for underscores.
	key string
	// spelling is the key as it was typed.
	spelling string
}

// place is a line of a file.
type place struct {
	file string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.file, p.line) }

// wrong makes an error about what stands at a place.
func (p place) wrong(format string, args ...any) *fault.Error {
	return fault.New(fault.BadFile, "%s: %s", p, template(fmt.Sprintf(format, args...)))
}

// blame puts the place in front of an error.
func (p place) blame(err error) *fault.Error {
	cause := fault.From(err)
	wrong := p.wrong("%s", cause.Message)
	wrong.Details, wrong.Hint = cause.Details, cause.Hint
	return wrong
}

// normal is the one spelling of a key or a parameter's name.
func normal(name string) string {
	return strings.ReplaceAll(strings.ToLower(render.Flatten(name)), "_", "-")
}

// get returns a value of a mapping. It is nil if there is none.
func (n *node) get(key string) *node {
	if n == nil || n.shape != mapping {
		return nil
	}
	if i := slices.IndexFunc(n.items, func(value *node) bool { return value.key == key }); i >= 0 {
		return n.items[i]
	}
	return nil
}

// blank reports whether a node is absent or has nothing in it.
func (n *node) blank() bool { return n == nil || n.shape == empty }
