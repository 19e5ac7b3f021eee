package command

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"agent-attach/internal/fault"
	"agent-attach/internal/page"
	"agent-attach/render"
)

func pictureCommands() Table {
	return Table{{
		Name: "screenshot", Group: GroupLook, Summary: "save a picture, and print its path",
		Help:     "Without a path it goes to a new private file in the temporary folder.",
		Examples: []string{"screenshot --annotate", "screenshot window.jpg", "screenshot --of @e3 button.png"},
		Args:     []Param{{Name: "path", Optional: true, Help: "a .png or .jpg file"}},
		Options: []Param{
			{Name: "annotate", Type: Switch, Help: "number the controls with their refs, and print a legend"},
			{Name: "of", Type: Locator, Value: "LOCATOR", Help: "only this element"},
			{Name: "full", Type: Switch, Acts: true, Help: "the whole document; if that is larger than the window, the page sees a resize"},
			{Name: "format", Choices: []string{"png", "jpeg", "jpg"}, Help: "if the path does not say"},
			{Name: "quality", Type: Count, Value: "N", Default: "85", Help: "of a JPEG, from 1 to 100"},
		},
		Run: screenshot,
	}, {
		Name: "highlight", Group: GroupLook, Summary: "show a person where an element is",
		Help:     "It uses the inspector's overlay, which is no part of the page and ends with the command.",
		Examples: []string{"highlight @e3"},
		Args:     []Param{locatorArg()},
		Options:  []Param{{Name: "duration", Type: Duration, Value: "TIME", Default: "5s", Help: "how long to show it"}},
		Extra:    func(c *Call) time.Duration { return c.Duration("duration") },
		Run: OnPage(func(ctx context.Context, v *Visit) (Result, error) {
			subject, err := v.Page.Highlight(ctx, v.Locator("locator"), v.Duration("duration"))
			return did(&subject, "Highlighted %s", subject), err
		}),
	}}
}

// Screenshot is the result of the screenshot command.
type Screenshot struct {
	Path   string `json:"path"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Legend []Node `json:"legend,omitempty"`
	Data   []byte `json:"-"`
	legend []string
}

// Kind implements Result.
func (Screenshot) Kind() string { return "screenshot" }

func (s Screenshot) String() string { return strings.Join(append([]string{s.Path}, s.legend...), "\n") }

func screenshot(ctx context.Context, c *Call) (Result, error) {
	path, format := c.String("path"), strings.Replace(c.String("format"), "jpg", "jpeg", 1)
	if path != "" {
		ending := strings.Replace(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")), "jpg", "jpeg", 1)
		switch known := ending == "png" || ending == "jpeg"; {
		case known && format != "" && format != ending:
			return nil, fault.New(fault.Usage, "--format says %s, but the path ends in %s", format, filepath.Ext(path))
		case known:
			format = ending
		case format == "":
			return nil, fault.New(fault.Usage, "%q does not end in .png or .jpg", path).WithHint("for a picture of one element use --of LOCATOR")
		}
	}
	shot := page.Shot{JPEG: format == "jpeg", Quality: c.Int("quality"), Full: c.Bool("full"), Of: c.OptionalLocator("of")}
	if shot.Quality < 1 || shot.Quality > 100 {
		return nil, fault.New(fault.Usage, "--quality must be from 1 to 100")
	}
	return c.Visit(ctx, func(ctx context.Context, v *Visit) (Result, error) {
		if c.Bool("annotate") {
			shot.Annotate = func(ctx context.Context) (*page.Screen, error) { return v.Snapshot(ctx, page.LookOptions{}) }
		}
		return v.savePicture(ctx, shot, path)
	})
}

// SaveAnnotated saves an annotated PNG without moving the baseline, and returns
// its path. If the path is "", it makes a private one.
func (v *Visit) SaveAnnotated(ctx context.Context, path string) (string, error) {
	look := func(ctx context.Context) (*page.Screen, error) { return v.Page.Look(ctx, page.LookOptions{}) }
	saved, err := v.savePicture(ctx, page.Shot{Annotate: look}, path)
	return saved.Path, err
}

func (v *Visit) savePicture(ctx context.Context, shot page.Shot, path string) (Screenshot, error) {
	picture, err := v.Page.Screenshot(ctx, shot)
	if err != nil {
		return Screenshot{}, err
	}
	saved := Screenshot{Width: picture.Width, Height: picture.Height, Data: picture.Data}
	saved.Path, err = writePicture(path, map[bool]string{true: ".jpg", false: ".png"}[shot.JPEG], picture.Data)
	if shot.Annotate != nil {
		saved.Legend = nodesOf(rowsOf(picture.Legend))
	}
	for _, n := range picture.Legend {
		saved.legend = append(saved.legend, fmt.Sprintf("[%d] %s", n.Ref, render.Line(n)))
	}
	return saved, err
}
