// The shell's line to the native side, which owns the tabs' views.

/** @typedef {{tabs: string[], active: string}} Layout */
/** @typedef {{arrange(layout: Layout): Promise<void>}} NativeHost */

/** @type {NativeHost} */
const launcher = {
  async arrange(layout) {
    const response = await fetch("/host/tabs", { method: "PUT", body: JSON.stringify(layout) });
    if (!response.ok) throw new Error(await response.text());
  },
};

/** Electron and Qt inject a host of their own; a browser is managed by the launcher. */
const host = /** @type {{nativeHost?: NativeHost}} */ (window).nativeHost ?? launcher;

let queue = Promise.resolve();

/**
 * Resolves once the views match the layout. Requests go one at a time, so that
 * an older one cannot overtake a newer one.
 * @param {Layout} layout
 */
export function arrange(layout) {
  const done = queue.then(() => host.arrange(layout));
  queue = done.catch(() => {});
  return done;
}
