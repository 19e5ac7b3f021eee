package flow

import (
	"slices"

	"agent-attach/internal/command"
)

// Table adds this package's entries, and the profile's, to the rest of the table. The profile may be nil.
func Table(rest command.Table, profile *Profile) (command.Table, error) {
	table := slices.Concat(withSave(rest), command.Table{runCommand(rest, profile.library()), recordCommand(), pickCommand(), trustCommand(profile)})
	electrobun := electrobunCommands(rest)
	if profile == nil {
		return append(table, electrobun...), nil
	}
	own, err := profile.table(table)
	if err != nil {
		return append(table, electrobun...), err
	}
	// An app may have its own way of doing what the built-in ones do.
	electrobun = slices.DeleteFunc(electrobun, func(c *command.Command) bool { return own.Find(c.Name) != nil })
	return slices.Concat(table, electrobun, own), nil
}
