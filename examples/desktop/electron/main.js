// Hosts the sample app in Electron: the shell on top, the tabs stacked below.
//
//     electron . --remote-debugging-port=PORT --site=URL
//
// URL is what `sample-app --serve-only` prints.
const { app, BaseWindow, ipcMain, WebContentsView } = require("electron");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");

const SHELL_HEIGHT = 124;
const site = app.commandLine.getSwitchValue("site");

/** Resolves once a condition holds in a view. @param {WebContentsView} view @param {string} condition */
async function until(view, condition) {
  while (!(await view.webContents.executeJavaScript(condition))) await sleep(20);
}

async function main() {
  await app.whenReady();
  const frame = new BaseWindow({ title: "Repo Viewer", width: 1280, height: 800 });
  const shell = new WebContentsView({ webPreferences: { preload: path.join(__dirname, "preload.js") } });
  /** @type {Map<string, WebContentsView>} */
  const views = new Map();

  const layOut = () => {
    const { width, height } = frame.getContentBounds();
    shell.setBounds({ x: 0, y: 0, width, height: SHELL_HEIGHT });
    for (const view of views.values()) view.setBounds({ x: 0, y: SHELL_HEIGHT, width, height: height - SHELL_HEIGHT });
  };

  /** Opens, shows and closes views until they match. @param {{tabs: string[], active: string}} layout */
  const arrange = async ({ tabs, active }) => {
    for (const tab of tabs.filter(each => !views.has(each))) {
      const view = new WebContentsView();
      views.set(tab, view);
      frame.contentView.addChildView(view);
      layOut();
      await view.webContents.loadURL(`${site}/tabview/index.html?tabId=${tab}`);
    }
    for (const [tab, view] of views) {
      view.setVisible(tab === active);
      if (tab === active) view.webContents.focus();
      if (tabs.includes(tab)) continue;
      views.delete(tab);
      frame.contentView.removeChildView(view);
      view.webContents.close();
    }
    for (const [tab, view] of views) await until(view, `!!window.tabState && document.hidden === ${tab !== active}`);
  };

  ipcMain.handle("arrange", (_, layout) => arrange(layout));
  frame.on("resize", layOut).on("closed", app.quit);
  frame.contentView.addChildView(shell);
  layOut();
  await shell.webContents.loadURL(`${site}/mainview/`);
  await until(shell, "window.shellState?.ready");
  console.log("Host ready");
}

main().catch(error => {
  console.error(`${error}; is the app being served at --site?`);
  app.exit(1);
});
