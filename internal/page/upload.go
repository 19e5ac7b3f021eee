package page

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"agent-attach/cdp"
	"agent-attach/internal/fault"
	"agent-attach/refs"
)

type fileField struct {
	Multiple bool     `json:"multiple"`
	Folder   bool     `json:"folder"`
	Disabled bool     `json:"disabled"`
	Names    []string `json:"names"`
}

// Upload gives files to a file field, which may be hidden, or to the chooser
// that a button opens. The paths are absolute.
func (p *Page) Upload(ctx context.Context, locator refs.Locator, paths []string) (Subject, error) {
	var found, field *element
	f := finder{Page: p, locator: locator, ahead: questions{"barToFiles": nil}}
	err := p.retry(ctx, func() (err error) {
		var bar string
		if found, err = f.one(ctx); err == nil {
			err = p.ask(ctx, found, &bar, "barToFiles")
		}
		if bar != "" {
			return NotYet(fault.New(fault.NotActionable, "%s is %s", found, bar).WithHint(refs.SnapshotHint))
		} else if err == nil {
			field, err = p.related(ctx, found, "fileFieldOf")
		}
		return err
	})
	if err == nil && field == nil {
		field, err = p.openChooser(ctx, locator, found)
	}
	if err != nil {
		return Subject{}, err
	}
	var before, after fileField
	switch err := p.ask(ctx, field, &before, "filesOf"); {
	case err != nil:
		return Subject{}, err
	case before.Disabled:
		return Subject{}, fault.New(fault.NotActionable, "%s is disabled", found)
	case len(paths) > 1 && !before.Multiple:
		return Subject{}, fault.New(fault.NotActionable, "%s takes one file, and %d were given", found, len(paths))
	}
	// Apps empty the field once they have the files, so they are counted as the change is announced.
	watching, err := p.hold(ctx, field.frame, "nextFiles", field.object)
	if err != nil {
		return Subject{}, err
	}
	p.Sent = "the files for " + found.String()
	if err := field.frame.Session.Call(ctx, "DOM.setFileInputFiles", cdp.Params{"objectId": field.object, "files": paths}, nil); err != nil {
		return Subject{}, err
	}
	return found.Subject, p.readBack(ctx, func() error {
		if err := p.ask(ctx, field, &after, "filesOf", object(watching.ID)); err != nil {
			return err
		}
		lacks := func(path string) bool { return !slices.Contains(after.Names, filepath.Base(path)) }
		if before.Folder && len(after.Names) == 0 || !before.Folder && slices.ContainsFunc(paths, lacks) {
			return NotYet(fault.New(fault.NotConfirmed, "%s were delivered, but the field does not hold them", p.Sent))
		}
		return nil
	})
}

// openChooser clicks a button and returns the field for which it opens a file chooser.
func (p *Page) openChooser(ctx context.Context, locator refs.Locator, button *element) (*element, error) {
	session, opened := button.frame.Session, make(chan int, 1)
	stop := p.conn.Listen(func(event cdp.Event) {
		var chooser struct {
			Node int `json:"backendNodeId"`
		}
		if event.Method == "Page.fileChooserOpened" && event.Decode(&chooser) && len(opened) == 0 {
			opened <- chooser.Node
		}
	})
	p.later(func(ctx context.Context) {
		stop()
		session.Send(ctx, "Page.setInterceptFileChooserDialog", cdp.Params{"enabled": false})
	})
	session.Send(ctx, "Page.enable", nil)
	if err := session.Call(ctx, "Page.setInterceptFileChooserDialog", cdp.Params{"enabled": true}, nil); err != nil {
		return nil, err
	}
	if _, err := p.Click(ctx, locator, Click{Button: "left"}); err != nil {
		return nil, err
	}
	node := 0
	select {
	case node = <-opened:
	case <-time.After(readBackLimit):
	case <-ctx.Done():
	}
	if node == 0 {
		return nil, fault.New(fault.NotConfirmed, "%s was clicked, but it opened no file field's chooser", button).
			WithHint("a native file dialog cannot be reached; look for a field with: agent-attach find 'input[type=file]'")
	}
	held, err := p.resolveOne(ctx, button.frame, node)
	return &element{Subject: button.Subject, frame: button.frame, object: held}, err
}
