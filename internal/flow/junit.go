package flow

import (
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit saves a report with a test case for each instruction. A workflow
// that could not start is one case with an error, so that CI never shows it green.
func writeJUnit(path string, report *Report, failure error, secrets *refs.Secrets) error {
	seconds := func(length time.Duration) string { return fmt.Sprintf("%.3f", length.Seconds()) }
	problem := func(err error) *junitProblem {
		cause := fault.From(err)
		text := (&command.Outcome{Err: err}).Remarks()
		return &junitProblem{render.Plain(secrets.Scrub(cause.Message)), string(cause.Kind), secrets.Scrub(text)}
	}
	suite := junitSuite{Name: report.Name}
	var total time.Duration
	for _, ran := range report.cases {
		c := junitCase{Name: strings.TrimSpace(fmt.Sprintf("line %d: %s", ran.line, ran.text)), Class: report.Name, File: report.File, Line: ran.line}
		c.Time, c.Output, total = seconds(ran.length), secrets.Scrub(outputOf(ran.steps)), total+ran.length
		if ran.err != nil {
			c.Failure, suite.Failures = problem(ran.err), suite.Failures+1
		} else if ran.skipped {
			// Only running it would have told whether its text is a password.
			c.Name, c.Skipped, suite.Skipped = fmt.Sprintf("line %d", ran.line), &struct{}{}, suite.Skipped+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	if failure != nil && suite.Failures == 0 {
		suite.Errors = 1
		suite.Cases = append(suite.Cases, junitCase{Name: "the workflow can run", Class: report.Name, File: report.File, Time: seconds(0), Error: problem(failure)})
	}
	suite.Tests, suite.Time = len(suite.Cases), seconds(total)
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return fault.New(fault.BadFile, "cannot write %s: %w", path, err)
	}
	return command.WriteFile(path, []byte(xml.Header+string(encoded)+"\n"))
}
