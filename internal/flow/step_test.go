package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"agent-attach/internal/command"
	"agent-attach/internal/intent"
)

func testTable() command.Table {
	table, _ := Table(slices.Concat(command.Builtin(), intent.Commands()), nil) // only a profile can clash
	return table
}

func TestStepsBecomeCommands(t *testing.T) {
	for typed, want := range map[string]string{
		`click 'Dismiss' if found`:                           `intent map[goal:[click 'Dismiss' if found]]`,
		`fill 'path' with {{Some_Path}}`:                     `intent map[goal:[fill 'path' with {{some_path}}] var:[some_path=a "b" c\]]`,
		`new-tab`:                                            `new-tab map[]`,
		`open-repo {{some-path}}`:                            `open-repo map[path:[a "b" c\]]`,
		`Get Text: '#a'`:                                     `get text map[locator:[#a]]`,
		`fill: ["#a", --submit]`:                             `fill map[locator:[#a] text:[--submit]]`,
		`click: button '{{some_path}}' in "x"`:               `click map[locator:[button "a \"b\" c\\" in "x"]]`,
		`click: label={{some_path}}`:                         `click map[locator:[label="a \"b\" c\\"]]`,
		`expect: button "Save" is disabled`:                  `expect map[condition:[disabled] locator:[button "Save"]]`,
		`expect: button "Save"`:                              `expect map[condition:[visible] locator:[button "Save"]]`,
		`expect: {locator: .row, count: 007}`:                `expect map[condition:[count] locator:[.row] wanted:[007]]`,
		"expect: .row\n    text: no":                         `expect map[locator:[.row] text:[no]]`,
		"wait: {app: true}\n    app: Code":                   `wait map[app:[true] cdp:[app://Code]]`,
		`wait: {text: Saved, app: Code}`:                     `wait map[cdp:[app://Code] text:[Saved]]`,
		`click: li:nth-child({{row}})`:                       `click map[locator:[li:nth-child(12)]]`,
		`wait: 500`:                                          `wait map[what:[500]]`,
		`select: {locator: select, value: [a, b]}`:           `select map[locator:[select] value:[a b]]`,
		`run: {workflow: x, param: {a: 1}}`:                  `run map[param:[a=1] workflow:[x]]`,
		"eval: |\n      // it's\n      f(`${ {{n}} }{{n}}`)": "eval map[script:[// it's\nf(`${ \"x\\u0029\" }x\\u0029`)\n]]",
	} {
		w, err := parseWorkflow("test", "params: {some_path: 'a \"b\" c\\', n: x), row: 12}\ninstructions:\n  - "+typed+"\n")
		if err != nil {
			t.Errorf("%s: %v", typed, err)
			continue
		}
		if steps, err := w.plan(testTable(), newArguments(), nil); err != nil {
			t.Errorf("%s: %v", typed, err)
		} else if got := fmt.Sprint(steps[0].run.Command, " ", steps[0].run.Values); got != want {
			t.Errorf("%s\n got %s\nwant %s", typed, got, want)
		}
	}
}

func TestRoundsAddUp(t *testing.T) {
	for rounds, want := range map[string]string{
		`[1,2] [3] []`:               `[1,2,3]`,
		`[1] [1,2] [1,2]`:            `[1,2]`,
		`[1] [1]`:                    `[1,1]`,
		`[1,2] [1,2,3] [1,2,3,4]`:    `[1,2,3,4]`,
		`{"rows":[1]} {"rows":[2]}`:  `{"rows":[1,2]}`,
		`{"name":"a"} {"name":"b"}`:  `[{"name":"a"},{"name":"b"}]`,
		`"a" 12345678901234567890.0`: `["a",12345678901234567890.0]`,
	} {
		var values []json.RawMessage
		for value := range strings.FieldsSeq(rounds) {
			values = append(values, json.RawMessage(value))
		}
		if got := string(addUp(values)); got != want {
			t.Errorf("%s adds up to %s, want %s", rounds, got, want)
		}
	}
}
