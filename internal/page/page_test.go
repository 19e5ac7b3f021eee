package page

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestMacOSGetsMetaAndEditingCommands(t *testing.T) {
	for _, test := range []struct {
		chord     string
		mac       bool
		modifiers int
		commands  []string
	}{
		{"Mod+a", true, meta, []string{"selectAll"}},
		{"mod+A", false, control, nil},
		{"Cmd+Shift+z", true, meta | shift, []string{"redo"}},
		{"Shift+Option+Left", true, alt | shift, []string{"moveWordLeftAndModifySelection"}},
		{"Meta+p", true, meta, nil},
	} {
		inputs := (&keyboard{mac: test.mac}).named(test.chord)
		down, last := inputs[len(inputs)/2-1].params, inputs[len(inputs)-1].params
		commands, _ := down["commands"].([]string)
		if down["modifiers"] != test.modifiers || !slices.Equal(commands, test.commands) || down["text"] != nil || last["modifiers"] != 0 {
			t.Errorf("%s: the key is %v, and the last event %v", test.chord, down, last)
		}
	}
}

func TestAMaskMayFormatButNotLose(t *testing.T) {
	for _, test := range []struct {
		text, value string
		want        bool
	}{
		{"5550123456", "(555) 012-3456", true},
		{"555-012-3456", "(555) 012-3456", true},
		{"1234.5", "$1,234.5", true},
		{"gb33bukb", "GB33 BUKB", true},
		{"", "(___) ___-____", true},
		{"1200", "$1,200.00", true},
		{"007", "7", false},
		{"1500", "15,00 €", false},
		{"1234567", "1234", false},
		{"1.5", "15", false},
		{"15", "1.5", false},
		{"-5", "5", false},
		{"5", "-5", false},
		{"a b", "ab", false},
		{"a@b", "a-b", false},
		{"new", "newold", false},
		{"", "old", false},
	} {
		if got := formats(test.value, test.text); got != test.want {
			t.Errorf("%q shown as %q: got %v", test.text, test.value, got)
		}
	}
}

func TestInPageCodeKeepsToWhatQt5Has(t *testing.T) {
	later := regexp.MustCompile(`:is\(|:where\(|:has\(|:not\([^)]*,|signal:|\.(at|findLast|toSorted|toReversed)\(|Object\.hasOwn`)
	library, _ := filepath.Glob("js/*.js")
	entries, _ := filepath.Glob("js/entry/*.js")
	if len(library) == 0 || len(entries) == 0 {
		t.Fatal("the scripts were not found")
	}
	for _, path := range append(library, entries...) {
		source, err := os.ReadFile(path)
		if found := later.Find(source); err != nil || found != nil {
			t.Errorf("%s has %q, which Chromium 87 lacks (%v)", path, found, err)
		}
	}
}
