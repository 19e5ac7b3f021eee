// Whether an element can take input, and where.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{problem: string} & Partial<Point>} Problem */
/** @typedef {Point & {box: Box, scrolled?: boolean, problem?: undefined}} Spot */
/** @typedef {{known: Known | null, enabled: boolean, scroll: boolean, was: Point | null}} Needs */

/** What a person would point at to operate a node. @param {Node} node @returns {Node} */
function surfaceOf(node) {
  if (!(node instanceof Element)) return node;
  if (node.matches(EDITOR_INPUTS)) return node.closest(EDITORS) ?? node;
  if (node instanceof HTMLOptionElement && !laidOut(node)) return node.closest("select") ?? node;
  const { width, height } = node.getBoundingClientRect();
  // A list that cannot be searched still has a field, to hold the focus.
  if (width <= 1 && node.matches("input[role=combobox]") && isVisible(node)) return parentOf(node) ?? node;
  if (!node.matches("[type=checkbox], [type=radio], [type=file]")) return node;
  // It may have its own size inside a wrapper that is meant for screen readers alone.
  const wrapper = parentOf(node), speck = wrapper && wrapper.clientWidth <= 2 && wrapper.clientHeight <= 2 && clippersOf(node).includes(wrapper);
  if (isVisible(node) && !speck && width > 2 && height > 2 && node.getBoundingClientRect().right >= -500) return node;
  return labelsOf(node).find(isVisible) ?? (laidOut(node) && skinOf(node) || node);
}

/** What a component library draws over or in place of a field that only holds its state. @param {Element} field */
function skinOf(field) {
  const levels = field.matches("input[role=combobox][readonly]") ? 2 : field.matches("input[role=switch], input[type=range]") ? 1 : 0;
  const isAlone = (/** @type {Element} */ around) => [...around.querySelectorAll(CONTROLS)].every(each => each === field || each.ariaHidden === "true");
  return levels ? ancestry(field).slice(1, 1 + levels).filter(at => at.getBoundingClientRect().height <= 60 && isAlone(at)).pop() : undefined;
}

/** @param {Box} a @param {Box} b @returns {Box} */
function overlap(a, b) {
  const x = Math.max(a.x, b.x), y = Math.max(a.y, b.y);
  return { x, y, width: Math.min(a.x + a.width, b.x + b.width) - x, height: Math.min(a.y + a.height, b.y + b.height) - y };
}

/** @param {Box} box */
function hasArea(box) {
  return box.width >= 1 && box.height >= 1;
}

/** @returns {Box} */
function viewport() {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/** The part of an area that the scrolling containers around a node leave. @param {Node} node @param {Box} area */
function clipped(node, area) {
  return clippersOf(node).reduce((left, at) => overlap(left, at.getBoundingClientRect()), area);
}

/** @param {Node} node @returns {Box} */
function boxOf(node) {
  const rects = rectsOf(node);
  if (rects.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  const [x, y, right, bottom] = rects.reduce(
    ([l, t, r, b], rect) => [Math.min(l, rect.left), Math.min(t, rect.top), Math.max(r, rect.right), Math.max(b, rect.bottom)],
    [Infinity, Infinity, -Infinity, -Infinity]);
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * How well input that reaches hit serves for node.
 * @param {Node} node @param {Element | null} hit
 * @returns {"own" | "nested" | null} "nested" if another control inside the node would get it first
 */
function reaches(node, hit) {
  if (!hit) return null;
  const element = node instanceof Text && ancestry(node).find(laidOut) || elementOf(surfaceOf(node)); // a slot has no box
  const owner = [element, ...labelsOf(elementOf(node)), skinOf(element)].find(each => each && holds(each, hit));
  if (owner) {
    const control = ancestry(hit).find(at => at === owner || at.matches(CONTROLS));
    const own = control === owner || control === node || owner instanceof HTMLLabelElement && control === owner.control;
    return own ? "own" : owner instanceof HTMLLabelElement && owner.control === node ? null : "nested"; // a link in a label does not tick its box
  }
  // The text or icon of a control often leaves the pointer to the control, and a disabled control to its tooltip.
  const passive = getComputedStyle(element).pointerEvents === "none" && (!element.matches(CONTROLS) || isDisabled(element));
  return passive && holds(hit, element) && !hit.matches("html, body") ? "own" : null;
}

// Where in a box to try, the middle first.
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94].flatMap(x => [0.5, 0.2, 0.8].map(y => ({ x, y })));

/** Between two pixels, the browser and elementFromPoint can disagree. @param {number} start @param {number} offset */
function wholePixel(start, offset) {
  return Math.max(Math.floor(start + offset), Math.ceil(start));
}

/** A point at which the mouse reaches a node as the page is scrolled now. @param {Node} node @returns {Spot | Problem} */
function spot(node) {
  const surface = surfaceOf(node);
  if (!isVisible(surface)) return { problem: "hidden" };
  const box = boxOf(surface), area = clipped(surface, viewport());
  const showing = rectsOf(surface).map(rect => overlap(rect, area)).filter(hasArea);
  // The containers may not really clip it, as when one is transformed; the hit test decides.
  const rects = showing.length > 0 ? showing : rectsOf(surface).map(rect => overlap(rect, viewport())).filter(hasArea);
  /** @type {Spot | Problem} */
  let best = { problem: "offscreen" };
  for (const rect of rects.slice(0, 8)) {
    for (const fraction of FRACTIONS) {
      const at = { x: wholePixel(rect.x, rect.width * fraction.x), y: wholePixel(rect.y, rect.height * fraction.y) };
      const reach = reaches(node, hitAt(at, node));
      if (reach === "own") return { ...at, box };
      if (reach && best.problem) best = { ...at, box };
      else if (best.problem === "offscreen" && showing.length > 0) best = { problem: "covered", ...at };
    }
  }
  return best.problem === "covered" && getComputedStyle(elementOf(surface)).pointerEvents === "none" &&
    holds(hitAt(/** @type {Point} */ (best), node) ?? document.body, surface) ? { ...best, problem: "untouchable" } : best;
}

/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

/** Scrolls a node into view; each attempt aligns it differently, to get it out from under sticky bars. @param {Node} node @param {number} attempt */
function reveal(node, attempt) {
  const block = ALIGNMENTS[attempt % ALIGNMENTS.length];
  const boxed = ancestry(surfaceOf(node)).find(laidOut);
  boxed?.scrollIntoView({ block, inline: attempt === 0 ? "nearest" : block, behavior: "instant" });
}

/** @param {Node} node @param {Needs} needs @returns {Problem | undefined} */
function unfit(node, needs) {
  if (!isStill(node, needs.known)) return { problem: "changed" };
  if (window === top && !hasArea(viewport())) return { problem: "unshown" };
  if (!isVisible(surfaceOf(node))) return { problem: "hidden" };
  if (needs.enabled && isDisabled(node)) return { problem: "disabled" };
}

/** What aim says of a node that needs no scrolling, at the moment of its witness. @param {Node} node @param {boolean} enabled */
function glance(node, enabled) {
  return aim(node, { known: null, enabled, scroll: false, was: null });
}

/** Checks a node and finds its point, scrolling only if that helps. @param {Node} node @param {Needs} needs @returns {Spot | Problem} */
function aim(node, needs) {
  const first = unfit(node, needs) ?? spot(node);
  if (!needs.scroll || first.problem !== "offscreen" && first.problem !== "covered") return first;
  const before = ancestry(node).map(at => ({ at, left: at.scrollLeft, top: at.scrollTop }));
  /** @type {Spot | Problem} */
  let found = first;
  for (let attempt = 0; attempt < ALIGNMENTS.length; attempt++) {
    reveal(node, attempt);
    found = spot(node);
    if (found.problem === undefined) return { ...found, scrolled: true };
  }
  if (first.problem === "offscreen") return found;
  for (const { at, left, top } of before) at.scrollTo({ left, top, behavior: "instant" });
  return first;
}

/** Whether buttons may come up under the pointer: in anything but a plain control, or if it or its row has hidden ones. @param {Node} node @param {Known | null} known */
function mayAnswerHover(node, known) {
  const element = elementOf(node), area = known?.binding && ancestry(node)[known.up] || element;
  return !element.matches("button, a[href], input, textarea, select, [role=button], [role=checkbox]") ||
    !area.matches(":hover") && [...area.querySelectorAll(`${CONTROLS}, [tabindex], [onclick], [title]`)].some(each => !isVisible(each));
}

/** Whether a node's middle is where a DOM snapshot had it. @param {Node} node @param {Point | null} was */
function hasStayed(node, was) {
  const { x, y, width, height } = elementOf(node).getBoundingClientRect();
  return !!was && Math.hypot((x + width / 2 + scrollX) * devicePixelRatio - was.x, (y + height / 2 + scrollY) * devicePixelRatio - was.y) < 1.5;
}

/**
 * Checks, one frame on, that a node has stayed where it was aimed at.
 * @param {Node} node @param {Needs} needs @param {Spot} at
 * @returns {Promise<Problem | undefined>}
 */
async function steady(node, needs, at) {
  if (ancestry(node).some(at => at.matches("[role=menu]"))) await menuReady();
  if (at.scrolled || mayAnswerHover(node, needs.known) || !isCalm(hasStayed(node, needs.was))) await nextFrame();
  const problem = unfit(node, needs);
  if (problem) return problem;
  const now = boxOf(surfaceOf(node));
  // The middle, since a button that grows under the pointer is still there.
  const drift = Math.hypot(now.x + now.width / 2 - at.box.x - at.box.width / 2, now.y + now.height / 2 - at.box.y - at.box.height / 2);
  if (drift > 0.5) return { problem: "moving" };
  const hit = hitAt(at, node), reach = reaches(node, hit);
  if (!hit || !reach) return { problem: "covered", x: at.x, y: at.y };
  // Hovering can bring up a row's own buttons under the pointer.
  const better = reach === "nested" ? spot(node) : at;
  if (better.x !== at.x || better.y !== at.y) return { problem: "moving" };
  if (reach === "nested" && needs.enabled && isDisabled(hit)) return { problem: "disabled" };
}

/**
 * Maps a spot in a frame to the frame around it, and says whether it shows there.
 * @param {HTMLIFrameElement} owner @param {Spot} inner @param {Box} inside the frame's viewport
 * @returns {Point & {box: Box, problem?: string}}
 */
function through(owner, inner, inside) {
  const rect = owner.getBoundingClientRect(), style = getComputedStyle(owner);
  const [left, top, right, bottom] = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(parseFloat);
  const outerX = rect.width / owner.offsetWidth, outerY = rect.height / owner.offsetHeight;
  const scaleX = outerX * (owner.clientWidth - left - right) / inside.width;
  const scaleY = outerY * (owner.clientHeight - top - bottom) / inside.height;
  /** @param {Point} p */
  const map = p => ({ x: rect.x + (owner.clientLeft + left) * outerX + p.x * scaleX, y: rect.y + (owner.clientTop + top) * outerY + p.y * scaleY });
  const at = { ...map(inner), box: { ...map(inner.box), width: inner.box.width * scaleX, height: inner.box.height * scaleY } };
  if (!isVisible(owner) || !owner.clientWidth || !owner.clientHeight) return { ...at, problem: "hidden" };
  const hit = hitAt(at, owner);
  return hit === owner ? at : { ...at, problem: hit ? "covered" : "offscreen" };
}

/**
 * The part of each node that a picture shows, for numbering it.
 * @param {boolean} beyond whether the picture has what is outside the viewport
 * @param {(Node | null)[]} nodes
 */
function showing(beyond, ...nodes) {
  const all = { x: -1e7, y: -1e7, width: 2e7, height: 2e7 };
  return nodes.map(node => {
    if (!node || node instanceof HTMLOptionElement && !laidOut(node)) return null;
    const surface = surfaceOf(node), found = spot(node);
    const box = overlap(boxOf(surface), clipped(surface, beyond ? all : viewport()));
    if (!found.problem) return { ...found, box: hasArea(box) ? box : boxOf(surface) };
    return beyond && found.problem === "offscreen" && hasArea(box) ? { x: box.x, y: box.y, box } : null;
  });
}

/** A point on the element that the real pointer rests on, or null. */
function underPointer() {
  const hovered = everything(document).filter(each => each.matches(":hover")).pop(), found = hovered && spot(hovered);
  return found && !found.problem ? found : null;
}
