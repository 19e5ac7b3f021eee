// Command floor makes the bare CDP calls that a piece of work needs, and does
// nothing with the replies. No tool without a daemon can be faster.
//
//	floor PORT [METHOD PARAMS]...
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	json "github.com/goccy/go-json"

	"agent-attach/cdp"
	"agent-attach/targets"
)

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(port string, calls []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	endpoint, err := targets.ParsePort(port)
	if err != nil {
		return err
	}
	app, err := new(targets.Pool).List(ctx, endpoint, targets.Profile{}, nil)
	if err != nil {
		return err
	}
	conn, err := app.Dial(ctx, app.Targets[0])
	if err != nil {
		return err
	}
	var sent []*cdp.Call
	for ; len(calls) >= 2; calls = calls[2:] {
		var params cdp.Params
		if err := json.Unmarshal([]byte(calls[1]), &params); err != nil {
			return err
		}
		sent = append(sent, conn.Session("").Send(ctx, calls[0], params))
	}
	for _, call := range sent {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
