package command

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agent-attach/internal/fault"
	"agent-attach/targets"
)

// appScheme makes an address of an app's name.
const appScheme = "app://"

func twoAddresses(one, other string) error {
	return fault.New(fault.Usage, "%s and %s both say where the app is; give one", one, other)
}

// addressApp does for a step from a workflow or a tool call what the parser does for a command line.
func (c *Call) addressApp() error {
	// A command's own "app" shadows the global option.
	if !c.Given("app") || !slices.Contains(findParam(c.params, "app").Env, appVariable) {
		return nil
	}
	name := c.String("app")
	c.Step.Values = maps.Clone(c.Step.Values)
	delete(c.Step.Values, "app")
	return c.Step.Values.SetApp(name)
}

// SetApp stores the global --app as an address. That leaves its name free for a
// command's own option, as in `--app NAME wait --app`, and takes it wherever --cdp goes.
func (v Values) SetApp(name string) error {
	for _, other := range []string{"port", "cdp"} {
		if v[other] != nil {
			return twoAddresses("--app", "--"+other)
		}
	}
	v["cdp"] = []string{appScheme + name}
	return nil
}

// Endpoint is the app's address.
func (c *Call) Endpoint() (targets.Endpoint, error) {
	if err := c.addressApp(); err != nil {
		return targets.Endpoint{}, err
	}
	port, variable := c.lookup("port")
	app := strings.TrimSpace(c.Getenv(appVariable))
	switch {
	case c.Given("cdp") && c.Given("port"):
		return targets.Endpoint{}, twoAddresses("--cdp", "--port")
	case c.Given("port"):
	case c.Strings("cdp") != nil:
		if name, found := strings.CutPrefix(c.String("cdp"), appScheme); found {
			return endpointOf(name)
		}
		return targets.ParseURL(c.String("cdp"))
	case app != "" && variable == portVariable:
		return targets.Endpoint{}, twoAddresses(appVariable, portVariable)
	case app != "" && len(c.Defaults["port"]) == 0:
		return endpointOf(app)
	case port == nil && c.Profile.Endpoint != nil:
		return c.Profile.Endpoint()
	case port == nil:
		port = []string{strconv.Itoa(targets.DefaultPort)}
	}
	endpoint, err := targets.ParsePort(port[0])
	if err != nil && variable != "" {
		err = fault.New(fault.Usage, "%s: %w", variable, err)
	}
	return endpoint, err
}

// endpointOf looks for the app anew each time, since it may have restarted on another port.
func endpointOf(name string) (targets.Endpoint, error) {
	return targets.OfApp(context.Background(), name)
}
