// Watching for the screen to come to rest.

// Something that has been rewritten this often is a clock or a spinner.
const TICKS = 3;
// A watcher whose process was killed must not stay for good.
const WATCH_LIFE = 60_000;

/** @type {Map<string, {read: () => {quiet: number, changes: number, busy: boolean, scheduled: boolean}, end: () => void}>} */
const watchers = new Map();

/** @param {Animation} animation */
function movesOrFades(animation) {
  const frames = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes() : [];
  return frames.some(frame => Object.keys(frame).some(name => /^(opacity|transform|translate|scale|visibility|(max)?(height|width)|top|left|right|bottom)$/i.test(name)));
}

/** Whether an element only decorates a control that was pressed. @param {Element | null} element */
function isRipple(element) {
  return !!element?.closest(CONTROLS) && !element.textContent && getComputedStyle(element).pointerEvents === "none";
}

/** What says that the app is at work: progress bars, aria-busy, things that turn, and transitions. */
function signsOfWork() {
  const marked = [...document.querySelectorAll("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])")];
  const animations = document.getAnimations().filter(animation => {
    if (animation.playState !== "running" || !(animation.effect instanceof KeyframeEffect)) return false;
    const length = Number(animation.effect.getComputedTiming().endTime);
    if (length === Infinity) return animation.effect.getKeyframes().some(frame => frame.rotate || /rotate/.test(String(frame.transform)));
    return length <= 600 && movesOrFades(animation) && !isRipple(animation.effect.target);
  });
  return [...marked.filter(isVisible), ...animations];
}

/** @param {string} token */
function watch(token) {
  /** @type {Map<Node, number>} */
  const rewrites = new Map();
  /** @type {Set<Node>} */
  const notices = new Set();
  /** @param {Node} node */
  const saysWait = node => /^\s*\p{L}+ing\b.{0,60}(…|\.\.\.)\s*$/u.test(node.textContent ?? "");
  const activity = appActivity();
  const always = new Set(signsOfWork());
  let last = performance.now(), changes = 0;

  const observer = new MutationObserver(records => {
    const rewritten = new Set();
    let news = false;
    for (const { type, target, addedNodes, removedNodes } of records) {
      const rewrite = type !== "childList" || addedNodes.length === removedNodes.length;
      if (rewrite) rewritten.add(target);
      if (rewrite && (rewrites.get(target) ?? 0) >= TICKS) continue;
      news = true;
      for (const node of type === "characterData" ? [target] : addedNodes) {
        if (node.childNodes.length < 4 && saysWait(node)) notices.add(node);
      }
    }
    for (const target of rewritten) rewrites.set(target, (rewrites.get(target) ?? 0) + 1);
    if (news) [last, changes] = [performance.now(), changes + 1];
  });
  for (const root of [document, ...everything(document).flatMap(element => element.shadowRoot ?? [])]) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  const timer = after(() => unwatch(token), WATCH_LIFE);
  watchers.set(token, {
    read: () => ({
      quiet: performance.now() - last,
      changes,
      scheduled: appActivity() !== activity,
      busy: document.readyState === "loading" || signsOfWork().some(sign => !always.has(sign)) ||
        [...notices].some(node => saysWait(node) && isVisible(node)),
    }),
    end: () => { observer.disconnect(); clearTimeout(timer); },
  });
}

/** Starts to watch if this document is new. @param {string} token */
function watched(token) {
  if (!watchers.has(token)) watch(token);
  return watchers.get(token)?.read();
}

/** @param {string} token */
function unwatch(token) {
  watchers.get(token)?.end();
  watchers.delete(token);
}
