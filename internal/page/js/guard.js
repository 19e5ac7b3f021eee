// A guard watches the input that is about to be sent. It confirms that the
// events arrive, and stops them if they are about to reach the wrong element.

/**
 * @typedef {object} Verdict
 * @property {boolean} arrived the first event reached the right place
 * @property {boolean} complete so did the last
 * @property {boolean} stopped the events were about to reach another element
 * @property {string} [fate] what became of the element, if they began but did not complete
 */

/**
 * @typedef {object} Watch
 * @property {string[]} first the types of event that show arrival
 * @property {string} last the type that completes the input
 * @property {"pointer" | "focus" | "typing" | "anywhere" | "nowhere"} where the events may go
 * @property {Known | null} known
 */

const GUARDED = {
  pointer: ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"],
  focus: ["keydown", "keypress", "beforeinput", "keyup"],
};

// A guard whose process was killed must not go on stopping the user's own input.
const GUARD_LIFE = 10_000;

/** @type {Map<string, {resolve: (verdict: Verdict) => void, end: () => void, timer: number}>} */
const guards = new Map();

/**
 * Starts a guard's life. It is asked before the guard is armed, because input can
 * overtake a call, and the answer must leave before a handler closes the page.
 * @param {string} token @returns {Promise<Verdict>}
 */
function verdictOf(token) {
  // Input is under a lock, so any other guard here is that of a process that was killed.
  for (const other of [...guards.keys()]) disarm(other);
  return new Promise(resolve => {
    const end = () => resolve({ arrived: false, complete: false, stopped: false });
    guards.set(token, { resolve, end, timer: after(() => disarm(token), GUARD_LIFE) });
  });
}

/** @param {Node | null} node @param {string} token @param {Watch} watch */
function arm(node, token, watch) {
  /** @type {Verdict} */
  const state = { arrived: false, complete: false, stopped: false };
  const { where } = watch;
  /** A node's text and that around it, which tells it from its twin in the next row. @param {Node} of */
  const looks = of => [of.nodeName, of.textContent, ancestry(of).find(at => at.textContent !== of.textContent)?.textContent].join();
  const look = node && where === "pointer" ? looks(node) : "";
  const becameOther = node && where === "pointer" ? watchItem(node) : () => false;
  const expanded = () => node && elementOf(node).getAttribute("aria-expanded"), wasExpanded = expanded();
  /** @type {Point | undefined} */
  let pressed;
  const guard = guards.get(token);
  if (!guard) return;

  /** Whether the app has drawn the same thing anew at a point. @param {Point} at */
  const redrawnAt = at => {
    const hit = hitAt(at);
    return !!node && !node.isConnected && !!hit && ancestry(hit).some(e => e.nodeName === node.nodeName && looks(e) === look);
  };

  let field = node && elementOf(node);
  const followsTyping = () => {
    const now = field && focused(field);
    if (field && now && now !== field && continuesIn(field, now)) field = now;
    return now === field;
  };

  /** @param {Event} event */
  const onTarget = event => {
    if (where === "anywhere") return true;
    if (!node) return false;
    if (where === "typing") return followsTyping();
    if (where === "focus") return holds(elementOf(node), focused(node) ?? document.body) && (state.arrived || !isRecycled(node, watch.known));
    const { clientX: x, clientY: y } = /** @type {MouseEvent} */ (event);
    if (event.type !== "click") pressed = { x, y };
    // Out here an event does not show its way inside a closed root.
    const target = elementOf(/** @type {Node} */ (event.composedPath()[0]));
    const hidden = rootsOf(node).some(root => root.mode === "closed" && root.host === target);
    const reached = !!reaches(node, hidden ? hitAt({ x, y }, node) : target);
    if (event.type === "click") return reached;
    return state.arrived ? reached || redrawnAt({ x, y }) : reached && isStill(node, watch.known);
  };

  /** @param {Event} event */
  const listen = event => {
    if (!event.isTrusted) return;
    if (!state.stopped && watch.first.includes(event.type)) {
      if (onTarget(event)) state.arrived = true;
      else state.stopped = true;
    }
    // A press can commit an edit that sorts the list anew, under the release.
    if (node && state.arrived && /^(pointerup|click)$/.test(event.type) && (isRecycled(node, watch.known) || becameOther())) state.stopped = true;
    if (state.stopped) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (state.arrived && event.type === watch.last && (event.type !== "click" || onTarget(event))) {
      state.complete = true;
      disarm(token); // before the app's own handlers, which may close the page
    }
  };

  // A field is left after the handlers of the press. If the node was fit for its click until then, it did not act on the press.
  /** @type {boolean | undefined} */
  let fitAtBlur;
  /** @param {Event} event */
  const noteBlur = event => {
    if (node && pressed && takesText(elementOf(/** @type {Node} */ (event.composedPath()[0])))) {
      fitAtBlur ??= !isDisabled(node) && !!reaches(node, hitAt(pressed, node));
    }
  };
  const leaving = where === "pointer" ? ["change", "blur"] : [];

  const stoppable = where === "anywhere" ? [] : where === "focus" || where === "typing" ? GUARDED.focus : GUARDED.pointer;
  const types = [...stoppable, ...watch.first, watch.last];
  // Text for an EditContext does not pass through the window.
  const editContext = editContextOf(focused(node ?? undefined));
  // Nor do the keys for an open native list. Those that close it show that way.
  const list = watch.first.includes("keydown") && focused(), listOpen = isOpenList(list);

  const end = () => {
    if (listOpen && !isOpenList(list)) state.arrived = true;
    for (const type of types) removeEventListener(type, listen, true);
    for (const type of leaving) removeEventListener(type, noteBlur, true);
    editContext?.removeEventListener("textupdate", listen);
    if (node && pressed && state.arrived && !state.complete) {
      const there = rectsOf(surfaceOf(node)).some(rect => pressed && hasArea(overlap(rect, { x: pressed.x - 1, y: pressed.y - 1, width: 3, height: 3 })));
      state.fate = expanded() !== wasExpanded ? "toggled" : redrawnAt(pressed) ? "replaced" : there ? "stayed" : isVisible(node) ? "moved" : "removed";
      if (fitAtBlur && /stayed|removed/.test(state.fate)) state.fate = "blurred";
    }
    guard.resolve(state);
  };

  for (const type of types) addEventListener(type, listen, true);
  for (const type of leaving) addEventListener(type, noteBlur, true);
  editContext?.addEventListener("textupdate", listen);
  guard.end = end;
  expectInput();
}

/** @param {Node | null} node @param {string} token @param {Watch} watch */
async function armInTime(node, token, watch) {
  await takesInput();
  arm(node, token, watch);
}

/** Arms a guard for keys, and says whether the focus may be in another frame. @param {string} token @param {Watch} watch */
async function armAtFocus(token, watch) {
  await armInTime(null, token, watch);
  const active = focused();
  // Anything else may be an iframe, or hide one in a closed root.
  return !!active && active !== document.body && !active.matches(`${CONTROLS}, [tabindex]:not(iframe):not(webview)`);
}

/** @param {string} token */
function disarm(token) {
  guards.get(token)?.end();
  clearTimeout(guards.get(token)?.timer);
  guards.delete(token);
}

/**
 * Arms a guard if the node has stayed where it was aimed at.
 * @param {Node} node @param {Needs} needs @param {Spot} at @param {string} token @param {Watch} watch
 */
async function ready(node, needs, at, token, watch) {
  await takesInput();
  const problem = await steady(node, needs, at);
  if (!problem) arm(node, token, watch);
  return problem ?? {};
}
