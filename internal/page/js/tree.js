// The flat tree: the DOM as it is drawn, with shadow roots opened and slots filled.

const CONTROLS = `a[href], button, input, select, textarea, summary, [contenteditable=true], [contenteditable=""],
  [role=button], [role=link], [role=checkbox], [role=radio], [role=switch], [role=tab], [role=option], [role=treeitem],
  [role^=menuitem], [role=textbox], [role=searchbox], [role=combobox], [role=slider], [role=spinbutton]`;

const IN_CLOSED_DETAILS = "details:not([open]) > :not(summary)";

const EDITORS = ".monaco-editor, .cm-editor, .xterm";
const EDITOR_INPUTS = ".native-edit-context, textarea.inputarea, .cm-content, .xterm-helper-textarea";

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
  return slot ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement);
}

/**
 * @param {Element} element
 * @param {Node} [inner] a node inside it, through which a closed root can be reached
 * @returns {Iterable<Node>}
 */
function childrenOf(element, inner) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  return (element.shadowRoot ?? rootsOf(inner).find(root => root.host === element) ?? element).childNodes;
}

/** The shadow roots around a node, nearest first. @param {Node} [node] */
function rootsOf(node) {
  const roots = [];
  for (let root = node?.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode()) roots.push(root);
  return roots;
}

/** The node if it is an element, or the element that shows its text. @param {Node} node */
function elementOf(node) {
  return node instanceof Element ? node : parentOf(node) ?? document.documentElement;
}

/** The node's element and those around it, nearest first. @param {Node} node */
function ancestry(node) {
  const chain = [];
  for (let at = /** @type {Element | null} */ (elementOf(node)); at; at = parentOf(at)) chain.push(at);
  return chain;
}

/** @param {Element} outer @param {Node} inner */
function holds(outer, inner) {
  if (ancestry(inner).includes(outer)) return true;
  // What is slotted into a closed root does not know its slot.
  return outer.getRootNode() !== document &&
    [...outer.querySelectorAll("slot")].some(slot => slot.assignedNodes().some(node => node.contains(inner)));
}

/** Every element in a document or root, with those in open shadow roots. @param {Document | ShadowRoot | Element} root @returns {Element[]} */
function everything(root) {
  const found = [...root.querySelectorAll("*")];
  const hosts = [...(root instanceof Element ? [root] : []), ...found].filter(element => element.shadowRoot);
  return found.concat(...hosts.map(host => everything(/** @type {ShadowRoot} */ (host.shadowRoot))));
}

/** Some roots, and the open shadow roots in them. @param {(Document | ShadowRoot)[]} outer */
function withOpenRoots(...outer) {
  const roots = new Set(outer);
  for (const root of roots) { // a Set visits what is added on the way
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let element; (element = /** @type {Element | null} */ (walker.nextNode()));) {
      if (element.shadowRoot) roots.add(element.shadowRoot);
    }
  }
  return [...roots];
}

/** The focused element. @param {Node} [near] a node whose closed root should be looked into */
function focused(near) {
  let active = rootsOf(near).find(root => root.activeElement)?.activeElement ?? document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active;
}

/** What a click at a point would reach. @param {Point} at @param {Node} [near] */
function hitAt({ x, y }, near) {
  // elementsFromPoint is far slower on a large page, but does not answer with the host for slotted text.
  let hit = rootsOf(near)[0]?.elementsFromPoint(x, y)[0] ?? document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementsFromPoint(x, y)[0];
    if (!inner || inner === hit || !holds(hit, inner)) break;
    hit = inner;
  }
  return hit ?? null;
}

/** @param {Element} element */
function laidOut(element) {
  return element.checkVisibility?.() ?? (element.getClientRects().length > 0 && !element.closest(IN_CLOSED_DETAILS));
}

/** The boxes that a node is drawn in. @param {Node} node */
function rectsOf(node) {
  /** @param {DOMRectList} rects */
  const real = rects => [...rects].filter(rect => rect.width > 0 && rect.height > 0);
  const own = node instanceof Element ? real(node.getClientRects()) : [];
  if (own.length > 0 || node instanceof Element && getComputedStyle(node).overflow !== "visible") return own;
  // Text, display: contents, or an element that its children overflow.
  const range = new Range();
  range.selectNodeContents(node);
  return real(range.getClientRects());
}

/** @param {Node} node */
function isVisible(node) {
  const element = elementOf(node), style = getComputedStyle(element);
  return node.isConnected && style.visibility === "visible" &&
    (style.display === "contents" ? !element.closest(IN_CLOSED_DETAILS) : laidOut(element)) && rectsOf(node).length > 0 && !isFolded(node);
}

/** @param {Node} node */
function isDisabled(node) {
  const element = elementOf(node);
  const control = element instanceof HTMLLabelElement && element.control || element;
  return ancestry(control).some(at => at.getAttribute("aria-disabled") === "true" ||
    at === control && at.localName.includes("-") && at.matches("[disabled]:not([disabled=false])") ||
    at.matches(":disabled") && (at === control || at.matches("button, input, select, textarea, option")));
}

/** A short account of an element, for messages about one that has no ref. @param {Node} node */
function describe(node) {
  const element = elementOf(node);
  const field = element.matches("input, textarea, select") || element instanceof HTMLElement && element.isContentEditable;
  const text = element.getAttribute("aria-label") ?? labelsOf(element)[0]?.innerText ??
    (field ? element.getAttribute("placeholder") : element instanceof HTMLElement && element !== document.body ? element.innerText : "");
  return { role: element.getAttribute("role") ?? element.localName, name: (text ?? "").slice(0, 500).replace(/\s+/g, " ").trim() };
}

/** @param {Element} element @returns {HTMLLabelElement[]} */
function labelsOf(element) {
  return [.../** @type {HTMLInputElement} */ (element).labels ?? []];
}
