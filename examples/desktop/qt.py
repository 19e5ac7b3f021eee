#!/usr/bin/python3
"""Host the sample app in QtWebEngine: the shell on top, the tabs stacked below.

    QTWEBENGINE_REMOTE_DEBUGGING=PORT /usr/bin/python3 qt.py URL

URL is what `sample-app --serve-only` prints.
"""

from __future__ import annotations

import argparse
import os
import signal
import sys
from collections.abc import Callable

from PyQt6.QtCore import QFile, QIODevice, QObject, QTimer, QUrl, pyqtSignal, pyqtSlot
from PyQt6.QtWebChannel import QWebChannel
from PyQt6.QtWebEngineCore import QWebEngineScript
from PyQt6.QtWebEngineWidgets import QWebEngineView
from PyQt6.QtWidgets import QApplication, QStackedWidget, QVBoxLayout, QWidget

SHELL_HEIGHT = 124
POLL_MS = 20

# Gives the shell the window.nativeHost that it prefers to its HTTP fallback.
# The shell sends one layout at a time, so the next signal is always its answer.
NATIVE_HOST = """
const connected = new Promise((resolve) => {
  new QWebChannel(qt.webChannelTransport, (channel) => resolve(channel.objects.tabs));
});
window.nativeHost = {
  async arrange({ tabs, active }) {
    const host = await connected;
    await new Promise((resolve) => {
      host.arranged.connect(function answer() {
        host.arranged.disconnect(answer);
        resolve();
      });
      host.arrange(tabs, active);
    });
  },
};
"""


def when(view: QWebEngineView, condition: str, then: Callable[[], None]) -> None:
    """Call `then` once a JavaScript condition holds in the view."""

    def check(holds: object) -> None:
        if holds:
            then()
        else:
            QTimer.singleShot(POLL_MS, lambda: when(view, condition, then))

    view.page().runJavaScript(condition, check)


class Tabs(QObject):
    """The tab views, which the shell arranges through the web channel."""

    arranged = pyqtSignal()

    def __init__(self, origin: str, stack: QStackedWidget) -> None:
        super().__init__(stack)
        self._origin = origin
        self._stack = stack
        self._views: dict[str, QWebEngineView] = {}

    @pyqtSlot("QStringList", str)
    def arrange(self, tabs: list[str], active: str) -> None:
        """Open, show and close views until they match, then emit `arranged`."""
        for tab in tabs:
            if tab not in self._views:
                self._open(tab)
        if active in self._views:
            self._stack.setCurrentWidget(self._views[active])
            self._views[active].setFocus()
        for tab in self._views.keys() - set(tabs):
            view = self._views.pop(tab)
            self._stack.removeWidget(view)
            view.deleteLater()
        self._announce_after(tabs, active)

    def _open(self, tab: str) -> None:
        view = QWebEngineView()
        self._views[tab] = view
        self._stack.addWidget(view)
        view.load(QUrl(f"{self._origin}/tabview/index.html?tabId={tab}"))

    def _announce_after(self, tabs: list[str], active: str) -> None:
        if not tabs:
            # Not at once: deleteLater has to get its turn first.
            QTimer.singleShot(0, self.arranged.emit)
            return
        visibility = "visible" if tabs[0] == active else "hidden"
        when(
            self._views[tabs[0]],
            f"!!window.tabState && document.visibilityState === '{visibility}'",
            lambda: self._announce_after(tabs[1:], active),
        )


def native_host_script() -> QWebEngineScript:
    """Return the script that connects the shell to `Tabs`."""
    library = QFile(":/qtwebchannel/qwebchannel.js")
    if not library.open(QIODevice.OpenModeFlag.ReadOnly):
        sys.exit("qt.py: this Qt has no qwebchannel.js")
    script = QWebEngineScript()
    script.setSourceCode(f"(() => {{{library.readAll().data().decode()}{NATIVE_HOST}}})()")
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    script.setWorldId(QWebEngineScript.ScriptWorldId.MainWorld)
    return script


class Window(QWidget):
    """The app's one window."""

    def __init__(self, origin: str) -> None:
        super().__init__()
        self.setWindowTitle("Repo Viewer")
        self.resize(1280, 800)

        stack = QStackedWidget()
        channel = QWebChannel(self)
        channel.registerObject("tabs", Tabs(origin, stack))

        self._shell = QWebEngineView()
        self._shell.setFixedHeight(SHELL_HEIGHT)
        self._shell.page().setWebChannel(channel)
        self._shell.page().scripts().insert(native_host_script())
        self._shell.loadFinished.connect(self._shell_loaded)
        self._shell.load(QUrl(f"{origin}/mainview/"))

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._shell)
        layout.addWidget(stack)

    def _shell_loaded(self, ok: bool) -> None:
        if not ok:
            print("qt.py: the shell did not load; is the app being served?", file=sys.stderr)
            QApplication.exit(1)
            return
        when(self._shell, "window.shellState?.ready", lambda: print("Host ready", flush=True))


def main() -> int:
    parser = argparse.ArgumentParser(description="Host the sample app in QtWebEngine.")
    parser.add_argument("url", help="where the sample app is served")
    origin: str = parser.parse_args().url.rstrip("/")

    if hasattr(os, "geteuid") and os.geteuid() == 0:
        # Chromium refuses to start as root with its sandbox on.
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    # A virtual display has no GPU.
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")
    # Python's own handler would not run while Qt's event loop does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    app = QApplication(["repo-viewer"])
    window = Window(origin)
    window.show()
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())
