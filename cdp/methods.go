package cdp

import "slices"

// methods is every method that may be sent. None of them navigates, reloads,
// creates, closes, activates or resizes a page, or turns on emulation or the
// debugger. Keep it so: this table is the promise that looking changes nothing.
var methods = [...]string{
	// Reading the screen.
	"Accessibility.getFullAXTree",
	"Accessibility.getPartialAXTree",
	"DOM.describeNode",
	"DOM.disable",
	"DOM.enable",
	"DOM.getFrameOwner",
	"DOM.performSearch",
	"DOM.resolveNode",
	"DOMSnapshot.captureSnapshot",
	"Page.captureScreenshot",
	"Page.getFrameTree",
	"Page.getLayoutMetrics",
	"Target.getTargets",
	"Target.setAutoAttach", // sessions for out-of-process frames, which never wait for us

	// Running code: ours in an isolated world, the user's in the main world.
	"Page.createIsolatedWorld",
	"Runtime.callFunctionOn",
	"Runtime.evaluate",
	"Runtime.getProperties",
	"Runtime.releaseObjectGroup",

	// Input.
	"DOM.setFileInputFiles",
	"Input.dispatchDragEvent",
	"Input.dispatchKeyEvent",
	"Input.dispatchMouseEvent",
	"Input.insertText",
	"Input.setInterceptDrags",
	"Page.handleJavaScriptDialog",
	"Page.setInterceptFileChooserDialog",

	// Events.
	"Inspector.enable",
	"Log.disable",
	"Log.enable",
	"Network.disable",
	"Network.enable",
	"Page.disable",
	"Page.enable",
	"Runtime.disable",
	"Runtime.enable",

	// Recording a person, from an isolated world.
	"Page.addScriptToEvaluateOnNewDocument",
	"Page.removeScriptToEvaluateOnNewDocument",
	"Runtime.addBinding",
	"Runtime.removeBinding",

	// The inspector's overlay, which is no part of the page. While it is on, moves do not wait for a frame.
	"Overlay.disable",
	"Overlay.enable",
	"Overlay.highlightNode",
	"Overlay.setInspectMode",

	// Telling a busy page from one that waits for a dialog.
	"Page.getNavigationHistory",
	"SystemInfo.getProcessInfo",
}

// Methods lists every method that this package will send.
func Methods() []string { return slices.Clone(methods[:]) }

func allowed(method string) bool { return slices.Contains(methods[:], method) }
