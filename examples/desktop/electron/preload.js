// Gives the shell the window.nativeHost that it prefers to its HTTP fallback.
const { contextBridge, ipcRenderer } = require("electron");

contextBridge.exposeInMainWorld("nativeHost", {
  /** @param {unknown} layout */
  arrange: layout => ipcRenderer.invoke("arrange", layout),
});
