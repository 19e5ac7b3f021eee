// The live counterpart of witness.go in the capture package.

/** @typedef {{chain: string, scope: string, self: string, labels: string, inList: boolean, values: string}} Markup */
/** What a node was when it was found. @typedef {{markup: Markup, up: number, binding: boolean, label: string, selector?: string, derived?: boolean}} Known */

const END_OF_PIECE = "\x1f";
const MARKS = new Set(["role", "aria-label", "title", "alt", "placeholder", "data-testid", "aria-level", "aria-posinset"]);

/** @param {Element} element */
function marksOf(element) {
  let marks = "";
  for (const { name, value } of element.attributes) {
    const counts = MARKS.has(name) ||
      name === "value" && element.matches("input[type=button], input[type=submit], input[type=reset]") ||
      name === "class" && (element.localName === "svg" || !element.firstElementChild && !element.textContent &&
        !element.shadowRoot && !element.matches("input, select, textarea, button, meter, progress, output"));
    if (counts) marks += value + END_OF_PIECE;
  }
  return marks;
}

/**
 * @param {Node} node
 * @param {Node} subject the node whose witness this is for
 * @returns {string | null} null if nothing of it is drawn
 */
function markupOf(node, subject) {
  if (node instanceof Text) return /[^ \n\t\r\f]/.test(node.data) ? node.data.replace(/[ \n\t\r\f]/g, "") + END_OF_PIECE : null;
  if (!(node instanceof Element)) return null;
  const boxed = laidOut(node);
  if (!boxed && getComputedStyle(node).display !== "contents") return null;
  let inner = "", drawn = boxed;
  if (!node.matches("select, textarea, iframe, [contenteditable]:not([contenteditable=false])")) {
    for (const child of childrenOf(node, subject)) {
      if (child instanceof Text && node.matches("details:not([open])")) continue;
      const markup = markupOf(child, subject);
      if (markup !== null) [inner, drawn] = [inner + markup, true];
    }
  }
  return drawn ? marksOf(node) + inner : null;
}

/** @param {Node} node @param {number} up @returns {Markup | null} null once the node has been removed */
function witness(node, up) {
  if (!node.isConnected) return null;
  /** @param {(Node | null)[]} nodes */
  const joined = nodes => nodes.map(each => each && markupOf(each, node)).join("");
  const around = ancestry(node);
  const chain = around.map(element => {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const ids = element.getAttribute("aria-labelledby")?.trim().split(/\s+/) ?? [];
    return marksOf(element) + joined(ids.map(id => root.getElementById(id)));
  });
  const self = joined([node]), scope = up === 0 ? node : around[node instanceof Element ? up : up - 1] ?? null;
  const fields = scope instanceof Element ? [...scope.querySelectorAll("input:not([type=password]), textarea")] : [];
  return {
    chain: chain.reverse().join(""),
    scope: up === 0 ? self : joined([scope]),
    values: fields.map(field => /** @type {HTMLInputElement} */ (field).value).join(END_OF_PIECE),
    self,
    labels: node instanceof Element ? joined(labelsOf(node)) : "",
    inList: around.slice(0, up + 3).some(at => [at.previousElementSibling, at.nextElementSibling].some(other => other && holdsTwin(other, at, around[0]))),
  };
}

/** Whether other is like row, and has in it something like element. @param {Element} other @param {Element} row @param {Element} element */
function holdsTwin(other, row, element) {
  return other.localName === row.localName && [other, ...other.querySelectorAll(CSS.escape(element.localName))].some(each =>
    each.localName === element.localName && each.textContent === element.textContent && each.getAttribute("aria-label") === element.getAttribute("aria-label"));
}

/** @type {WeakMap<Node, Node>} The node from which each was last derived, as a field is from its label. */
const origins = new WeakMap();

/** The node that a witness is of. @param {Node} node @param {Known | null} known */
function witnessed(node, known) {
  return known?.derived && origins.get(node) || node;
}

/**
 * Whether a node still is what it was a moment ago. Only clocks and counters
 * may have moved on, and not in its own text or its row's label. The row may have
 * gained parts, as it does under the pointer.
 * @param {Node} target @param {Known | null} known
 */
function isStill(target, known) {
  const node = witnessed(target, known);
  if (!known || !target.isConnected) return target.isConnected;
  if (known.selector) return node.isConnected && elementOf(node).matches(known.selector);
  const was = known.markup, now = witness(node, known.up);
  if (!now || now.chain !== was.chain || now.self !== was.self || now.labels !== was.labels) return false;
  /** @param {string} text */
  const letters = text => text.replace(/\P{L}/gu, "");
  if (!known.binding) return now.scope === was.scope || now.inList === was.inList;
  return now.values === was.values &&
    (onlyGrew(was.scope, now.scope) || letters(now.scope) === letters(was.scope) && keepsLabel(known, now));
}

/** Whether some markup still has all its pieces, in order. @param {string} was @param {string} now */
function onlyGrew(was, now) {
  const pieces = now.split(END_OF_PIECE);
  let next = 0;
  return was.split(END_OF_PIECE).every(piece => (next = pieces.indexOf(piece, next) + 1) > 0);
}

/** Whether each word of a row's label is still in one of the pieces that had it. @param {Known} known @param {Markup} now */
function keepsLabel(known, now) {
  /** @param {Markup} markup */
  const pieces = markup => `${markup.scope}${markup.values}`.toLowerCase().split(END_OF_PIECE).filter(Boolean);
  const before = pieces(known.markup), present = new Set(pieces(now));
  return known.label.toLowerCase().replace("…", "").split(" ").every(word => {
    const had = before.filter(piece => piece.includes(word));
    // A word can also be made of several pieces that stand side by side.
    return had.length > 0 ? had.some(piece => present.has(piece)) : before.every(piece => !word.includes(piece) || present.has(piece));
  });
}

/** Whether a node's row has come to show another item, or its selector to mean another node. @param {Node} target @param {Known | null} known */
function isRecycled(target, known) {
  const node = witnessed(target, known);
  if (known?.selector) {
    return node.isConnected && !elementOf(node).matches(known.selector) &&
      [.../** @type {Document} */ (node.getRootNode()).querySelectorAll(known.selector)].some(isVisible);
  }
  const now = known?.binding ? witness(node, known.up) : null;
  return !!known && !!now && !keepsLabel(known, now);
}

/**
 * Starts to watch a control that is itself the item of a row, and so has no label beside it. One that is renamed
 * alone, as Play is to Pause, is the same; if its neighbours changed too, or one has its name now, the list has moved.
 * @param {Node} node @returns {() => boolean} whether it has come to show another item
 */
function watchItem(node) {
  const element = elementOf(node);
  /** @param {Element} row */
  const neighbours = row => [row.previousElementSibling, row.nextElementSibling].filter(other => other?.localName === row.localName);
  const row = ancestry(element).slice(0, 3).find(at => neighbours(at).length > 0);
  if (!row) return () => false;
  /** @param {Element | null} of */
  const says = of => of?.textContent?.trim() || (of && [of, ...of.querySelectorAll("[aria-label]")].map(at => at.getAttribute("aria-label")).join("")) || "";
  const around = () => neighbours(row).map(says).join(END_OF_PIECE);
  const own = says(element), whole = says(row), beside = around();
  const namesakes = () => [...row.parentNode?.children ?? []].filter(other => other !== row && says(other) === whole).length;
  const alike = namesakes();
  return () => row.isConnected && !!own && says(element) !== own && (namesakes() > alike || !says(element).includes(own) && around() !== beside);
}
