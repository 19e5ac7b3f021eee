package intent

import (
	"context"
	"slices"
	"strings"

	"agent-attach/internal/command"
	"agent-attach/internal/page"
	"agent-attach/refs"
	"agent-attach/render"
)

// keepScreen begins a step of the log. It returns the picture for a model, which is nil without --vision.
func (t *task) keepScreen(ctx context.Context, s *screen) []byte {
	vision := t.call.Bool("vision") && t.model != nil
	if t.debug == nil && !vision {
		return nil
	}
	picture := t.picture(ctx, s)
	if t.debug != nil {
		t.debug.step++
		lines := strings.Split(render.Tree(s.Root, render.View{}).String(), "\n")
		for i := range lines {
			lines[i] = t.vars.concealLine(lines[i])
		}
		if t.debug.add("snapshot.txt", strings.Join(lines, "\n")); picture != nil {
			t.debug.save("screen.png", picture)
		}
	}
	if !vision {
		return nil
	} else if picture != nil && t.shows(s.Root, t.vars.list) {
		t.noteOnce("no picture was sent while the value of a variable was on the screen")
		return nil
	}
	return picture
}

// picture is the annotated screenshot, or nil with a note that says why there is none.
func (t *task) picture(ctx context.Context, s *screen) (data []byte) {
	note := "no picture was taken while a secret was on the screen"
	if !t.shows(s.Root, t.vars.secretOnes()) {
		err := visit(ctx, t.call, s.place(), func(ctx context.Context, v *command.Visit) error {
			shot, err := v.Page.Screenshot(ctx, page.Shot{Annotate: func(context.Context) (*page.Screen, error) { return s.Screen, nil }})
			data = shot.Data
			return err
		})
		if err == nil {
			return data
		}
		note = "no picture: " + err.Error()
	}
	t.noteOnce(note)
	return nil
}

func (t *task) noteOnce(note string) {
	if !slices.Contains(t.call.Outcome.Notes, note) {
		t.call.Note(note)
	}
}

// shows reports whether a picture of a node could show one of some variables, or another secret.
func (t *task) shows(root *refs.Node, some []variable) bool {
	for n := range root.All() {
		if line := render.Line(n); n.OnScreen && (strings.Contains(line, refs.Mask) || t.vars.concealQuoted(line, some) != line) {
			return true
		}
	}
	return false
}

// clip saves a picture of an option, and returns its path or "".
func (t *task) clip(ctx context.Context, o option) string {
	if !o.node.OnScreen || t.shows(o.node, t.vars.secretOnes()) {
		return ""
	}
	values := addressOf(t.call, o.screen.target.ID)
	values["of"], values["timeout"] = []string{refs.Name(o.node.Ref)}, []string{"2s"}
	shot, _ := t.call.Run(ctx, command.Step{Command: "screenshot", Values: values}).Result.(command.Screenshot)
	return shot.Path
}
