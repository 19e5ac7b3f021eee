package mcp

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/render"
)

const budgetName = "max-bytes"

// budgetParam goes with every command, since any answer can be long.
func budgetParam() command.Param {
	return command.Param{Name: budgetName, Type: command.Count, Help: "the answer's size limit; 0 for none"}
}

func readBudget(word string) (int, error) {
	budget, err := strconv.Atoi(word)
	if err != nil || budget != 0 && budget < render.MinBytes {
		return 0, fault.New(fault.Usage, "%s must be a whole number of at least %d, or 0 for no limit", budgetName, render.MinBytes)
	}
	return budget, nil
}

func refusal(err error) *sdk.CallToolResult {
	return answer(command.Step{}, &command.Outcome{Err: err}, 0)
}

func textResult(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSuffix(text, "\n")}}}
}

// answer is what the command line would print, within a budget. What went wrong is never cut.
func answer(step command.Step, outcome *command.Outcome, budget int) *sdk.CallToolResult {
	data := outcome.Data()
	shot, isPicture := outcome.Result.(command.Screenshot)
	if isPicture && shot.Path != "" && strings.Join(step.Values["path"], "") == "" {
		// The picture goes in the answer, and a long session should not fill the temporary folder.
		_ = os.Remove(shot.Path)
		data = fmt.Sprintf("%d x %d pixels", shot.Width, shot.Height) + strings.TrimPrefix(data, render.Plain(shot.Path))
	}
	if budget > 0 && len(data) > budget {
		data = shorten(data, outcome, budget)
	}
	if strings.TrimSpace(data) == "" && outcome.Err == nil {
		data = "(empty)\n" // some clients refuse a text without any
	}
	result := textResult(data + outcome.Remarks())
	if result.IsError = outcome.Err != nil; isPicture && len(shot.Data) > 0 {
		result.Content = append(result.Content, &sdk.ImageContent{Data: shot.Data, MIMEType: http.DetectContentType(shot.Data)})
	}
	return result
}

func shorten(data string, outcome *command.Outcome, budget int) string {
	diff := outcome.Diff
	if difference, is := outcome.Result.(command.Difference); is {
		diff = &difference.Diff
	}
	if diff != nil {
		whole := render.Plain(diff.String())
		if short := shortDiff(*diff, budget-len(data)+len(whole)); len(data)-len(whole)+len(short) <= budget {
			return strings.Replace(data, whole, short, 1)
		}
	}
	const room = 100 // for the last line
	kept := strings.ToValidUTF8(data[:budget-room], "")
	if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
		kept = kept[:end]
	}
	return fmt.Sprintf("%s\n(left out: the last %d bytes; the option %s raises the limit)\n", kept, len(data)-len(kept), budgetName)
}

// shortDiff leaves out what is gone before what is new, which has the refs to go on with.
func shortDiff(diff render.Diff, budget int) string {
	const room = 110 // for the last two lines
	left, kept := budget-room, make([]bool, len(diff.Changes))
	for _, op := range []string{"+", "-"} {
		for i, change := range diff.Changes {
			if change.Op == op {
				left -= len("+ \n") + len(change.Line)
				kept[i] = left >= 0
			}
		}
	}
	all := diff.Changes
	diff.Changes = nil
	for i, change := range all {
		if kept[i] {
			diff.Changes = append(diff.Changes, change)
		}
	}
	note := fmt.Sprintf("(left out: %d of the changes; a snapshot shows what is there now)", len(all)-len(diff.Changes))
	if diff.Empty() {
		return note
	}
	return render.Plain(diff.String()) + "\n" + note
}
