package targets

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"agent-attach/cdp"
)

// State says whether a person can see a target.
type State string

// The states of a target.
const (
	Visible       State = "visible"
	Hidden        State = "hidden"
	NotResponding State = "not responding"
)

// View is a target's state and the area of its viewport.
type View struct {
	State State
	Area  int
	// unshown says that it has never been on screen, whatever its state.
	unshown bool
}

// Survey is what the targets said about themselves.
type Survey struct {
	Views  map[string]View // by id
	Active string          // the name of the app's active tab, if its profile can tell
	Doubt  string          // why it could not tell, if it should have
}

// surveyLimit is how long a frozen target can hold up the rest.
const surveyLimit = 750 * time.Millisecond

// Survey asks all targets at once whether they are visible.
func (a *App) Survey(ctx context.Context) Survey {
	views := make(chan map[string]View, 1)
	go func() { views <- a.views(ctx) }()
	survey := a.activeTab(ctx)
	survey.Views = <-views
	return survey
}

// QuickSurvey finds out only as much as Default needs.
func (a *App) QuickSurvey(ctx context.Context) Survey {
	if len(a.Candidates()) <= 1 {
		return Survey{}
	}
	survey := a.activeTab(ctx)
	if survey.Active == "" {
		survey.Views = a.views(ctx)
	}
	return survey
}

func (a *App) views(ctx context.Context) map[string]View {
	var asked sync.WaitGroup
	views := make([]View, len(a.Targets))
	for i, t := range a.Targets {
		asked.Go(func() { views[i] = a.View(ctx, t) })
	}
	asked.Wait()
	byID, anyShown := map[string]View{}, false
	for i, t := range a.Targets {
		anyShown = anyShown || views[i].State == Visible && !views[i].unshown && !t.isDevTools()
	}
	for i, t := range a.Targets {
		if byID[t.ID] = views[i]; views[i].unshown && anyShown {
			byID[t.ID] = View{State: Hidden}
		}
	}
	return byID
}

// activeTab asks the app for the name of its active tab, if the profile knows how.
func (a *App) activeTab(ctx context.Context) Survey {
	ask := a.Profile.ActiveTab
	switch {
	case ask == nil:
		return Survey{}
	case ask.Withheld != "":
		return Survey{Doubt: ask.Withheld}
	}
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	var answer any
	host, err := a.Find(ask.Target)
	if err == nil && (host.Named || ask.Origin != "") {
		err = a.evaluate(ctx, host, ask.Source, &answer)
	}
	switch name := answer.(type) {
	case string:
		return Survey{Active: name}
	case nil:
	default:
		err = fmt.Errorf("it gave %v, which is not a name", answer)
	}
	if err == nil || ask.Origin == "" {
		return Survey{}
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	return Survey{Doubt: "the active-tab of " + ask.Origin + " failed: " + reason}
}

// viewQuestion does not go by document.hasFocus(), which Qt gets wrong, nor by document.hidden, which
// Electron shadows in a webview. Electron also calls a window visible that was made with show: false
// and never shown. That one has loaded, but has put nothing on the screen.
const viewQuestion = `({
	area: Reflect.get(Document.prototype, "hidden", document) ? 0 : innerWidth * innerHeight,
	unshown: navigator.userAgent.includes("Electron/") && !document.hasFocus() && !performance.getEntriesByType("paint").length &&
		performance.getEntriesByType("navigation").some(load => load.loadEventEnd && performance.now() - load.loadEventEnd > 500),
})`

// View asks one target whether it is visible.
func (a *App) View(ctx context.Context, t Target) View {
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	if t.IsNode() {
		return View{State: Hidden}
	}
	var answer struct {
		Area    int  `json:"area"`
		Unshown bool `json:"unshown"`
	}
	switch err := a.evaluate(ctx, t, viewQuestion, &answer); {
	case err != nil:
		return View{State: NotResponding}
	case answer.Area == 0:
		return View{State: Hidden}
	}
	return View{Visible, answer.Area, answer.Unshown}
}

func (a *App) evaluate(ctx context.Context, t Target, source string, value any) error {
	conn, err := a.Conn(ctx, t)
	if err != nil {
		return err
	}
	var reply cdp.Evaluation
	params := cdp.Params{"expression": source, "returnByValue": true, "awaitPromise": true, "silent": true}
	if err := conn.Session("").Call(ctx, "Runtime.evaluate", params, &reply); err != nil {
		return err
	}
	return reply.Decode(value)
}

// AllHidden reports whether the whole app is out of sight. On macOS it is while another window covers it.
func (s Survey) AllHidden() bool {
	for _, view := range s.Views {
		if view.State != Hidden {
			return false
		}
	}
	return len(s.Views) > 0
}

// Silent lists the candidates that did not answer, any of which may be the
// window that the user is looking at.
func (a *App) Silent(survey Survey) []Target {
	return a.where(func(t Target) bool { return !t.isDevTools() && survey.Views[t.ID].State == NotResponding })
}
