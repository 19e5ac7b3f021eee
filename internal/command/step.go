package command

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/refs"
)

// Values are the arguments and options of a step, by name, as they were typed.
type Values map[string][]string

// Step is one use of a command, from whichever interface.
type Step struct {
	Command string
	Values  Values
}

// Check says what is wrong with a step, as far as can be told without running it.
func (t Table) Check(step Step) error {
	c := t.Find(step.Command)
	if c == nil {
		return t.unknown(step.Command)
	}
	params := c.params()
	for name, values := range step.Values {
		param := findParam(params, name)
		if param == nil {
			return c.unknownOption("--" + name)
		}
		if len(values) > 1 && !param.Repeated {
			return c.misuse("--%s is given twice", name)
		}
		for _, value := range values {
			if err := param.check(value, c.label(*param)); err != nil {
				return err
			}
		}
	}
	return c.checkArgs(step.Values)
}

func (c *Command) checkArgs(values Values) error {
	sources := c.textSourcesIn(values)
	if len(sources) > 1 {
		return c.misuse("the text comes from --%s or from --%s, not both", sources[0], sources[1])
	}
	for i, arg := range c.Args {
		replaced := len(sources) > 0 && i == len(c.Args)-1
		switch given := len(values[arg.Name]) > 0; {
		case given && replaced:
			return c.misuse("%s is given both as an argument and by --%s", arg.Placeholder(), sources[0])
		case !given && !replaced && !arg.Optional:
			return c.misuse("%s needs %s", c.Name, arg.Placeholder())
		}
	}
	if c.Check != nil {
		return c.Check(c, values)
	}
	return nil
}

// textSourcesIn lists the options given that stand in for the command's last argument.
func (c *Command) textSourcesIn(values Values) []string {
	var names []string
	for _, option := range c.Options {
		if option.IsSource && len(values[option.Name]) > 0 {
			names = append(names, option.Name)
		}
	}
	return names
}

func (c *Command) label(p Param) string {
	if findParam(c.Args, p.Name) != nil {
		return strings.ToUpper(p.Name)
	}
	return "--" + p.Name
}

func (c *Command) misuse(format string, args ...any) *fault.Error {
	err := fault.New(fault.Usage, format, args...)
	if len(c.Examples) == 0 {
		return err.WithHint("agent-attach %s", c.Usage())
	}
	return err.WithHint("agent-attach %s, as in: agent-attach %s", c.Usage(), c.Examples[0])
}

// check says whether a value has the parameter's type. label names it in the message.
func (p Param) check(value, label string) error {
	var wanted string
	switch _, isTruth := Truth(value); {
	case p.Choices != nil && !slices.Contains(p.Choices, strings.ToLower(value)):
		wanted = "one of " + strings.Join(p.Choices, ", ")
	case p.Type == Locator:
		_, err := refs.ParseLocator(value)
		return err
	case p.Type == Switch && (!isTruth || value == ""):
		wanted = "true or false"
	case p.Type == Count && parseCount(value) < 0:
		wanted = "a whole number, 0 or more"
	case p.Type == Number && math.IsNaN(parseNumber(value)):
		wanted = "a number"
	case p.Type == Duration && parseDuration(value) < 0:
		wanted = "a time of up to a day, such as 5s, or 500 for milliseconds"
	default:
		return nil
	}
	return fault.New(fault.Usage, "%s must be %s, not %q", label, wanted, value)
}

// Truth reads the words for yes and no. Nothing at all is a no.
func Truth(value string) (on, known bool) {
	value = strings.ToLower(value)
	on = slices.Contains([]string{"true", "1", "yes", "on"}, value)
	return on, on || slices.Contains([]string{"false", "0", "no", "off", ""}, value)
}

func isOn(value string) bool {
	on, _ := Truth(value)
	return on
}

// parseCount is negative for what is not a count. Leading zeros do not make it octal.
func parseCount(value string) int {
	count, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return -1
	}
	return int(count)
}

// parseNumber is NaN for what is not a number.
func parseNumber(value string) float64 {
	number, err := strconv.ParseFloat(strings.TrimSuffix(value, "px"), 64)
	if err != nil || math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}

// parseDuration is negative for what is not a length of time.
func parseDuration(value string) time.Duration {
	if !math.IsNaN(parseNumber(value)) {
		value += "ms"
	}
	length, err := time.ParseDuration(strings.ToLower(value))
	if err != nil || length > 24*time.Hour {
		return -1
	}
	return length
}
