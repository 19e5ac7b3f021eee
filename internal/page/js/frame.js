// Waiting for the page to draw, and knowing when there is nothing to wait for.
//
// Timers and animation frames are numbered in turn across all worlds. A gap in
// our numbers means that the app has scheduled something of its own.

const scheduled = { timer: NaN, frame: NaN, stirred: 0, byApp: 0 };

/** @param {"timer" | "frame"} kind @param {number} id */
function noteId(kind, id) {
  if (id !== scheduled[kind] + 1) [scheduled.stirred, scheduled.byApp] = [performance.now(), scheduled.byApp + 1];
  return scheduled[kind] = id;
}

/** setTimeout, for all of our code. @param {() => void} run @param {number} delay */
function after(run, delay) {
  return noteId("timer", setTimeout(run, delay));
}

/**
 * A number that changes whenever the app has set a timer or asked for a frame.
 * @param {boolean} frames false leaves those for the next call to find, since asking makes the page draw
 */
function appActivity(frames = true) {
  clearTimeout(after(() => {}, 1000));
  if (frames) cancelAnimationFrame(noteId("frame", requestAnimationFrame(() => {})));
  return scheduled.byApp;
}

/**
 * Whether an element cannot be moving: no animation runs, and no script has been at it for a few frames.
 * @param {boolean} stayed it has not moved for longer than that, so only a script that our last input started matters
 */
function isCalm(stayed) {
  /** @param {number} moment */
  const longAgo = moment => performance.now() - moment > 50;
  if (document.getAnimations().some(each => each.playState === "running")) return false;
  if (stayed && longAgo(lastInput)) return true;
  appActivity();
  return longAgo(scheduled.stirred);
}

/** Resolves when the page has drawn once more. A hidden or covered one never does. @returns {Promise<void>} */
function nextFrame() {
  return new Promise(resolve => {
    if (document.hidden) return resolve();
    const timer = after(resolve, 100);
    noteId("frame", requestAnimationFrame(() => { clearTimeout(timer); resolve(); }));
  });
}

/**
 * After loading a page from a server, Chromium goes on showing the one before, and drops
 * clicks and keys, until the new one has painted text or an image, or for half a second.
 */
async function takesInput() {
  const HOLD = 600, asked = performance.now();
  if (window !== top || !location.protocol.startsWith("http")) return;
  /** @param {string} name */
  const painted = name => performance.getEntriesByType("paint").find(each => each.name === name)?.startTime;
  const parsed = () => /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])?.domInteractive;
  while (!document.hidden && !painted("first-contentful-paint") && performance.now() < (painted("first-paint") || parsed() || asked) + HOLD) {
    await new Promise(resolve => after(() => resolve(null), 10));
  }
}

let beforeInput = NaN, lastInput = -Infinity;

function expectInput() {
  [beforeInput, lastInput] = [appActivity(false), performance.now()];
}

/** Menus ignore a release that comes as they open, so that the press that opened them chooses nothing. @returns {Promise<void>} */
function menuReady() {
  const left = 300 - (performance.now() - lastInput);
  return new Promise(resolve => left > 0 && !document.hidden ? after(resolve, left) : resolve());
}

/** Lets the app finish its answer to the last input: one that rejects a value often does so a frame later. */
async function answered() {
  if (appActivity() !== beforeInput) await nextFrame();
}
