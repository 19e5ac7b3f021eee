// Scrolling. Besides the browser's own scrollers there are those that an app
// draws itself, which move their content when the wheel turns.

/** @typedef {"x" | "y"} Axis */

/** @param {Element} element @param {Axis} axis */
function roomIn(element, axis) {
  return axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
}

/** @param {Element} element @param {Axis} axis */
function scrollsNatively(element, axis) {
  const style = getComputedStyle(element), overflow = axis === "y" ? style.overflowY : style.overflowX;
  return roomIn(element, axis) > 1 && (element === document.scrollingElement ? !/hidden|clip/.test(overflow + getComputedStyle(document.body).overflow) : /auto|scroll|overlay/.test(overflow));
}

/** The content that an app moves by itself inside an element, if it does. @param {Element} element @param {Axis} axis */
function movedContent(element, axis) {
  if (!/scroll/i.test(element.getAttribute("class") ?? "")) return null;
  const size = axis === "y" ? "height" : "width", own = element.getBoundingClientRect()[size];
  // Monaco's editor is a million pixels each way, whatever it holds; its lines tell the truth.
  const lines = element.querySelector(":scope > .lines-content > .view-lines");
  return (lines ? [lines] : [...element.children]).find(child => child.getBoundingClientRect()[size] > own + 1) ??
    (element.matches(".xterm-scrollable-element") && axis === "y" ? element.querySelector(".scrollbar.vertical > .slider") : null);
}

/** @param {Element} element @param {Axis} axis */
function scrolls(element, axis) {
  return roomIn(element, axis) > 1 && scrollsNatively(element, axis) || !!movedContent(element, axis);
}

/** @param {Element} element */
function shownArea(element) {
  if (element === document.scrollingElement) return innerWidth * innerHeight;
  const box = overlap(element.getBoundingClientRect(), clipped(element, viewport()));
  return hasArea(box) && !spot(element).problem ? box.width * box.height : 0;
}

/**
 * What a person would scroll: what the node is, holds or is in; without one, what is in an open
 * dialog, what has the focus, or else the largest thing that scrolls.
 * @param {Node | null} node @param {Axis} axis
 */
function scrollerOf(node, axis) {
  /** @param {Element[]} elements */
  const largest = elements => elements.filter(each => scrolls(each, axis)).map(each => ({ each, area: shownArea(each) }))
    .filter(({ area }) => area > 0).sort((a, b) => b.area - a.area)[0]?.each;
  /** @param {Node} from */
  const around = from => ancestry(from).find(each => scrolls(each, axis));
  if (node) {
    const element = elementOf(surfaceOf(node));
    return scrolls(element, axis) ? element : largest(everything(element)) ?? around(element) ?? null;
  }
  const active = focused(), editor = active?.closest(EDITORS);
  const dialog = [...document.querySelectorAll("dialog[open], [aria-modal=true]")].filter(isVisible).pop();
  const inside = dialog && largest([dialog, ...everything(dialog)]);
  const near = !active || active === document.body ? null : editor ? largest(everything(editor)) :
    around(active.matches("input, textarea") ? parentOf(active) ?? active : active) ?? largest(everything(active));
  if (near && shownArea(near) > 0 && (!inside || holds(dialog, near))) return near;
  return inside ?? largest(everything(document)) ?? null;
}

/** Names a scroller by the nearest element that has a role or a label. @param {Element} element */
function describeArea(element) {
  const named = ancestry(element).slice(0, 4).find(each => each.matches("[aria-label], [role]:not([role=presentation])")) ?? element;
  const name = named.getAttribute("aria-label") ?? "";
  return { role: describe(named).role, name, hint: name ? "" : named.id || named.classList[0] };
}

/** Where a scroller stands. @param {Element} element @param {Axis} axis */
function scrollState(element, axis) {
  const content = scrollsNatively(element, axis) ? null : movedContent(element, axis);
  const size = axis === "y" ? "height" : "width";
  const area = shownArea(element), page = element === document.scrollingElement;
  if (!content) return { native: true, page, area, at: axis === "y" ? element.scrollTop : element.scrollLeft, end: roomIn(element, axis) };
  const outer = element.getBoundingClientRect(), inner = content.getBoundingClientRect();
  if (!content.matches(".slider")) return { native: false, page, area, at: outer[axis] - inner[axis], end: inner[size] - outer[size] };
  const ratio = outer[size] / inner[size]; // a terminal redraws its rows in place; only its scrollbar moves
  return { native: false, page, area, at: (inner[axis] - outer[axis]) * ratio, end: (outer[size] - inner[size]) * ratio };
}

/** Scrolls without waiting for the wheel. @param {Element} element @param {Axis} axis @param {number} delta */
async function scrollOn(element, axis, delta) {
  const [x, y] = axis === "y" ? [0, delta] : [delta, 0];
  if (scrollsNatively(element, axis)) element.scrollBy({ left: x, top: y, behavior: "instant" });
  else {
    const at = spot(element);
    const target = at.problem === undefined && hitAt(at, element) || element;
    target.dispatchEvent(new WheelEvent("wheel", { deltaX: x, deltaY: y, bubbles: true, cancelable: true, composed: true, view: window }));
  }
  await nextFrame();
}

/** A picture of the whole page hides all scrollbars until their scrollers are next laid out. This has that happen, and touches no node. */
async function restoreScrollbars() {
  await nextFrame();
  const own = [...document.adoptedStyleSheets], sheet = new CSSStyleSheet();
  sheet.replaceSync("* { text-rendering: optimizeSpeed !important }");
  for (const sheets of [[...own, sheet], own]) {
    document.adoptedStyleSheets = sheets;
    document.documentElement.getBoundingClientRect();
  }
}
