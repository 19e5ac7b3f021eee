package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"agent-attach/internal/fault"
)

// The limits of a workflow or a profile.
const (
	maxFileSize = 512 << 10
	maxDepth    = 40
	maxParams   = 1000
	maxNodes    = 50_000 // with aliases expanded
)

// formatVersion is the newest format of workflows and profiles that is understood.
const formatVersion = "1"

// parseYAML reads the one document of a file.
func parseYAML(file, source string) (*node, error) {
	if len(source) > maxFileSize {
		return nil, fault.New(fault.BadFile, "%s is larger than %d kB", file, maxFileSize>>10)
	}
	source = markPlaceholders(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source))
	tokens := lexer.Tokenize(source)
	if deep := tooDeep(tokens); deep != nil {
		return nil, place{file, deep.Position.Line}.wrong("this is nested more than %d levels deep", maxDepth)
	} else if len(tokens) > 2*maxNodes {
		return nil, place{file, 1}.wrong("the file has more than %d values", maxNodes)
	}
	parsed, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return nil, place{file, syntax.GetToken().Position.Line}.wrong("this is not valid YAML: %s", syntax.GetMessage()).WithHint("%s", syntaxHint(source))
	} else if err != nil {
		return nil, fault.New(fault.BadFile, "%s is not valid YAML: %w", file, err)
	}
	documents := slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	switch len(documents) {
	case 0:
		return &node{place: place{file, 1}}, nil
	case 1:
		return (&converter{file: file, anchors: map[string]ast.Node{}}).convert(documents[0].Body, 0)
	}
	return nil, place{file, documents[1].Body.GetToken().Position.Line}.wrong("a second document starts here; a file has one")
}

// syntaxHint names the likely cause of a syntax error, which may be invisible and on another line.
func syntaxHint(source string) string {
	for i, line := range strings.Split(source, "\n") {
		switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0-"))]; {
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf("line %d is a Markdown fence; remove it", i+1)
		case strings.Contains(indent, "\t"):
			return fmt.Sprintf("line %d is indented with a tab; use spaces", i+1)
		case strings.Contains(indent, "\u00a0") || strings.Contains(line, ":\u00a0"):
			return fmt.Sprintf("line %d has a no-break space where YAML needs a plain one", i+1)
		}
	}
	return `check the indentation, and put quotes around a whole value that starts with a quote or a sign, or has ": " in it`
}

// tooDeep finds where nesting passes the limit, before the parser spends time on it.
func tooDeep(tokens token.Tokens) *token.Token {
	var columns []int // of the block collections that are open
	brackets := 0
	for _, t := range tokens {
		switch t.Type { //nolint:exhaustive // no other token nests
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			columns = append(slices.DeleteFunc(columns, func(c int) bool { return c >= t.Position.Column }), t.Position.Column)
		}
		if brackets+len(columns) > maxDepth {
			return t
		}
	}
	return nil
}

type converter struct {
	file    string
	anchors map[string]ast.Node
	count   int
	size    int
}

func (c *converter) convert(from ast.Node, depth int) (*node, error) {
	n := &node{place: place{c.file, from.GetToken().Position.Line}}
	c.count, c.size = c.count+1, c.size+len(from.GetToken().Value)
	if c.count > maxNodes || c.size > 4*maxFileSize {
		return nil, n.wrong("the file has too many values, once its aliases are expanded")
	} else if depth > maxDepth {
		return nil, n.wrong("this is nested more than %d levels deep", maxDepth)
	}
	switch from := from.(type) {
	case *ast.AnchorNode:
		c.anchors[from.Name.GetToken().Value] = from.Value
		return c.convert(from.Value, depth)
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if c.anchors[name] == nil {
			return nil, n.wrong("*%s names no anchor", name).WithHint("put quotes around text that starts with *")
		}
		return c.convert(c.anchors[name], depth+1)
	case *ast.TagNode:
		if from.Start.Value != "!!str" {
			return nil, n.wrong("YAML reads %s as a tag", from.Start.Value).WithHint("put quotes around text that starts with !")
		}
		return c.convert(from.Value, depth+1)
	case *ast.SequenceNode:
		n.shape = list
		for _, value := range from.Values {
			item, err := c.convert(value, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.MappingNode:
		return n, c.addEntries(n, from.Values, depth)
	case *ast.MappingValueNode:
		return n, c.addEntries(n, []*ast.MappingValueNode{from}, depth)
	case *ast.LiteralNode:
		return c.convert(from.Value, depth)
	case *ast.StringNode:
		n.shape, n.text = scalar, template(from.Value)
	default: // a number, a truth value or null to YAML, but text here
		if t := from.GetToken(); t.Type != token.ImplicitNullType {
			n.shape, n.text = scalar, template(t.Value)
		}
	}
	return n, nil
}

func (c *converter) addEntries(n *node, entries []*ast.MappingValueNode, depth int) error {
	n.shape = mapping
	seen := map[string]int{}
	for i, entry := range entries {
		key, err := c.convert(entry.Key, depth+1)
		if err != nil {
			return err
		}
		value, err := c.convert(entry.Value, depth+1)
		if err != nil {
			return err
		}
		value.place, value.spelling, value.key = key.place, key.text.String(), normal(key.text.String())
		if first, twice := seen[value.key]; twice {
			return key.wrong("%s is given twice; it is also on line %d", value.spelling, first)
		}
		if seen[value.key], n.items = key.line, append(n.items, value); i == 0 {
			n.place = key.place
		}
	}
	return nil
}
