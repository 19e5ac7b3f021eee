package mcp

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

const (
	configOption = "mcp-config"
	allowOption  = "allow-tool"
	// startLimit leaves a server time to be downloaded, as npx and uvx do.
	startLimit = time.Minute
)

// WithTools gives the table's intent the options that offer its planner the user's own MCP tools.
func WithTools(table command.Table, version string) command.Table {
	intent := table.Find("intent")
	plain := intent.Run
	intent.Options = append(intent.Options,
		command.Param{Name: configOption, Value: "FILE", ForUser: true, Help: `your MCP servers, as {"mcpServers": {...}}`},
		command.Param{Name: allowOption, Value: "SERVER/TOOL", Repeated: true, ForUser: true, Help: "offer the model this tool of theirs"})
	intent.Run = func(ctx context.Context, c *command.Call) (command.Result, error) {
		if !c.Given(configOption) && !c.Given(allowOption) {
			return plain(ctx, c)
		}
		box := &toolbox{call: c, client: sdk.NewClient(&sdk.Implementation{Name: "agent-attach", Version: version}, nil)}
		defer box.close()
		offered, err := box.open(ctx)
		if err != nil {
			return nil, err
		}
		usual := c.Table
		defer func() { c.Table = usual }()
		c.Table = slices.Concat(usual, offered)
		return plain(ctx, c)
	}
	return table
}

// toolbox is the servers that one request uses.
type toolbox struct {
	call    *command.Call
	client  *sdk.Client
	closers []func()
}

func (b *toolbox) close() {
	for _, end := range slices.Backward(b.closers) {
		end()
	}
}

// open starts the servers that --allow-tool names, and no others, and makes an entry of each tool that it names.
func (b *toolbox) open(ctx context.Context) (command.Table, error) {
	c := b.call
	path := c.String(configOption)
	switch {
	case path == "" || !c.Given(allowOption):
		return nil, fault.New(fault.Usage, "--%s and --%s go together: no tool is offered unless it is named", configOption, allowOption).
			WithHint("as in: --mcp-config .mcp.json --allow-tool tracker/get_issue")
	// A workflow or a batch file comes with a project, and must not be able to start a program.
	case !c.Typed():
		return nil, fault.New(fault.Usage, "--%s is only taken from the command line, never from a file", configOption).WithHint("run intent by itself")
	}
	servers, err := readConfig(path)
	if err != nil {
		return nil, err
	}
	wanted, err := servers.allowed(c.Strings(allowOption))
	if err != nil {
		return nil, err
	}
	var offered command.Table
	for _, name := range servers.names() {
		if wanted[name] == nil {
			continue
		}
		session, tools, err := b.start(ctx, servers, name)
		if err != nil {
			return nil, err
		}
		for _, toolName := range wanted[name] {
			at := slices.IndexFunc(tools, func(t *sdk.Tool) bool { return t.Name == toolName })
			if at < 0 {
				return nil, fault.New(fault.Usage, "the MCP server %q has no tool %q", name, toolName).WithHint("it has: %s", namesOf(tools))
			}
			offered = append(offered, entryOf(name, tools[at], session))
		}
	}
	return offered, nil
}

func namesOf(tools []*sdk.Tool) string {
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return render.Shorten(strings.Join(names, ", "), 1000)
}

// allowed sorts the values of --allow-tool by server.
func (c *config) allowed(names []string) (map[string][]string, error) {
	wanted := map[string][]string{}
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.TrimSpace(name)
		cut := strings.LastIndexByte(name, '/')
		server, toolName := name[:max(0, cut)], name[cut+1:]
		if cut < 0 && len(c.servers) == 1 {
			server = c.names()[0]
		}
		if c.servers[server] == nil {
			return nil, fault.New(fault.Usage, "--%s %q does not name a server of %s", allowOption, name, c.path).
				WithHint("write SERVER/TOOL, where SERVER is one of: %s", strings.Join(c.names(), ", "))
		}
		if !slices.Contains(wanted[server], toolName) {
			wanted[server] = append(wanted[server], toolName)
		}
	}
	return wanted, nil
}

func (b *toolbox) start(ctx context.Context, servers *config, name string) (*sdk.ClientSession, []*sdk.Tool, error) {
	settings, err := servers.server(name, b.call.Getenv)
	if err != nil {
		return nil, nil, err
	}
	limit := min(startLimit, b.call.Timeout())
	// Not a deadline, since the connection lives as long as its context.
	life, end := context.WithCancelCause(ctx)
	b.closers = append(b.closers, func() { end(nil) })
	defer time.AfterFunc(limit, func() { end(fault.New(fault.Timeout, "the MCP server %q did not answer within %s", name, limit)) }).Stop()

	complaints := &tail{}
	failed := func(err error) error {
		if life.Err() != nil {
			return fault.From(context.Cause(life)).WithDetails(complaints.lines()...)
		}
		reason := err.Error()
		if settings.URL != "" { // which may hold a key
			reason = strings.ReplaceAll(reason, settings.URL, "its url")
		}
		return fault.New(fault.BadFile, "cannot use the MCP server %q: %s", name, reason).WithDetails(complaints.lines()...).WithHint("check its entry in %s", servers.path)
	}
	session, err := b.client.Connect(life, settings.transport(life, b.call.Getenv, complaints), nil)
	if err != nil {
		return nil, nil, failed(err)
	}
	b.closers = append(b.closers, func() { _ = session.Close() })
	var tools []*sdk.Tool
	for t, err := range session.Tools(life, nil) {
		if err != nil {
			return nil, nil, failed(err)
		}
		tools = append(tools, t)
	}
	return session, tools, nil
}

// tail keeps the end of what a server writes to standard error.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	const kept = 600
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(more), nil
}

func (t *tail) lines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.FieldsFunc(render.NewRedactor(func(text string) string { return text }).Text(strings.ToValidUTF8(string(t.text), "")), func(r rune) bool { return r == '\n' || r == '\r' })
}
