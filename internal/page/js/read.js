// Reading, which leaves no trace in the page.

function hello() {
  // A document that is written from the right starts there, and scrolls to negative positions.
  const root = document.scrollingElement, { direction, writingMode } = getComputedStyle(document.body ?? document.createElement("p"));
  const start = root && (direction === "rtl" || writingMode === "vertical-rl") ? root.scrollWidth - root.clientWidth : 0;
  return {
    title: document.title,
    url: location.href,
    hidden: document.hidden,
    loaded: document.readyState === "complete",
    focused: document.hasFocus(),
    inList: focused() instanceof HTMLSelectElement,
    viewport: viewport(),
    scroll: { x: start + scrollX, y: scrollY },
  };
}

/**
 * Matches a selector in the document, its open shadow roots, and the closed roots that some nodes are in.
 * @param {string} selector @param {number} most @param {Node[]} closed
 * @returns {[number, number, ...Element[]] | null} how many match, how many of them are visible, and the first few
 */
function query(selector, most, ...closed) {
  const roots = withOpenRoots(document, ...closed.flatMap(rootsOf));
  try {
    const all = roots.flatMap(root => [...root.querySelectorAll(selector)]);
    const visible = all.filter(element => isVisible(surfaceOf(element)));
    return [all.length, visible.length, ...(visible.length > 0 ? visible : all).slice(0, most)];
  } catch {
    return null; // not a selector
  }
}

/** Has the engine lay out what content-visibility lets it skip. The sizes that the page sees stay as they are. */
function layOutAll() {
  const range = new Range();
  range.selectNodeContents(document);
  range.getBoundingClientRect();
}

/** How many nodes a script can see, as the inspector's search counts them. */
function nodeCount() {
  const roots = /** @type {Node[]} */ (document.documentElement ? [document.documentElement] : []);
  let count = roots.length;
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ALL & ~NodeFilter.SHOW_PROCESSING_INSTRUCTION);
    for (let node; (node = /** @type {Element | null} */ (walker.nextNode())); count++) {
      if (node.shadowRoot) roots.push(node.shadowRoot);
    }
  }
  return count;
}

/** @param {Element} element */
function hasGeneratedText(element) {
  return ["::before", "::after"].some(part => !/^(none|"")$/.test(getComputedStyle(element, part).content));
}

/**
 * The text of the first few blocks that have the longest of some words, of those
 * whose innerText is what a reading of the screen would give.
 * @param {string} words
 */
function paragraphsWith(words) {
  const MOST_TRIES = 50, MOST_PARTS = 30, texts = [];
  const word = words.toLowerCase().split(" ").reduce((a, b) => b.length > a.length ? b : a);
  /** @param {Element} part */
  const isPlain = part => !part.shadowRoot && !part.localName.includes("-") && !hasGeneratedText(part) && !isFold(part) &&
    !part.matches(`input, textarea, select, option, iframe, canvas, text, [contenteditable], ${EDITORS}`);
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  for (let node, tries = 0; tries < MOST_TRIES && (node = walker.nextNode());) {
    if (!node.nodeValue?.toLowerCase().includes(word)) continue;
    tries++;
    const around = ancestry(node), block = around.find(at => !/^(inline|ruby|contents)/.test(getComputedStyle(at).display));
    if (!(block instanceof HTMLElement) || !isVisible(node) || around.some(at => at.matches(`svg, select, [contenteditable], ${EDITORS}`))) continue;
    const parts = block.querySelectorAll("*");
    if (parts.length <= MOST_PARTS && [block, ...parts].every(isPlain)) texts.push(block.innerText);
  }
  return texts;
}

/** The text of a node that is only a run of words, or null if it takes a reading of the screen. @param {Node} node */
function simpleText(node) {
  const mayHaveRoot = node instanceof Element && (node.shadowRoot || node.localName.includes("-") && node.matches(":defined"));
  if (!(node instanceof HTMLElement) || window !== top || !isVisible(node) || mayHaveRoot || node.isContentEditable ||
    node.matches(`input, textarea, select, iframe, ${EDITOR_INPUTS}`) || node.childElementCount > 0) return null;
  const { whiteSpace } = getComputedStyle(node), text = node.textContent ?? "";
  const plain = /^[\x20-\x7e]*$/.test(text) && text.trim() !== "" && !whiteSpace.startsWith("pre") &&
    !hasGeneratedText(node) && node.innerText === text;
  return plain ? text : null;
}

/**
 * A node's markup, without the values of secret fields.
 * @param {Node} node @param {boolean} outer @param {string} mask @param {(Node | null)[]} secret
 */
function htmlOf(node, outer, mask, ...secret) {
  const element = elementOf(node);
  // A copy in a document without a window loads nothing and runs nothing.
  const copy = document.implementation.createHTMLDocument("").importNode(element, true);
  const areas = secret.flatMap(field => field ? surfaceOf(field) : []); // an editor shows its text beside its field
  const copies = [copy, ...copy.querySelectorAll("*")];
  [element, ...element.querySelectorAll("*")].forEach((original, i) => {
    if (!isPassword(original) && !areas.some(area => area.contains(original))) return;
    if (copies[i].getAttribute("value")) copies[i].setAttribute("value", mask);
    if (copies[i].textContent) copies[i].textContent = mask;
  });
  return outer ? copy.outerHTML : copy.innerHTML;
}

/** The values of the document's password fields, and of some others. @param {(Node | null)[]} fields */
function secretsOf(...fields) {
  const all = withOpenRoots(document).flatMap(root => [...root.querySelectorAll("input:not([type=checkbox]), textarea, [contenteditable]")]);
  return [...fields, ...all.filter(isPassword)]
    .map(field => field instanceof Element ? inspect(field).value : "");
}

/** @param {Node} node @param {string} name */
function attributeOf(node, name) {
  const element = elementOf(node);
  return { value: element.getAttribute(name), password: isPassword(element) };
}

/** @param {Node} node @param {string[]} names */
function stylesOf(node, names) {
  const style = getComputedStyle(elementOf(node));
  return names.map(name => name.startsWith("--") || CSS.supports(name, "inherit") ? style.getPropertyValue(name) : null);
}

/** @param {Node} node */
function statesOf(node) {
  const field = inspect(fieldOf(node)), active = focused(node);
  return {
    visible: isVisible(surfaceOf(node)),
    enabled: !isDisabled(node),
    editable: field.kind !== "none" && !field.readOnly && !field.disabled,
    focused: !!active && (active === elementOf(node) || active === fieldOf(node) ||
      !!active.getAttribute("aria-activedescendant") && active.getAttribute("aria-activedescendant") === elementOf(node).id),
    checked: checkState(node)?.checked ?? "",
  };
}

/** @param {Node} node */
function measure(node) {
  const surface = surfaceOf(node), box = boxOf(surface);
  return { x: box.x, y: box.y, box, shown: overlap(box, clipped(surface, viewport())), visible: isVisible(surface) };
}

/** The boxes of those secret fields whose text can be read on the screen. @param {(Node | null)[]} fields */
function revealed(...fields) {
  return fields.map(field => field instanceof Node && !(field instanceof Element && isPassword(field)) && isVisible(surfaceOf(field)) ? measure(field) : null);
}

/** The checkboxes that are neither on nor off and the dialogs that are modal, or null if there is none. @param {boolean} inRoots */
function marked(inRoots) {
  const selector = "input[type=checkbox]:indeterminate, dialog[open]";
  const found = inRoots ? everything(document).filter(each => each.matches(selector)) : [...document.querySelectorAll(selector)];
  // Before Chromium 105 there is only the style that showModal gives.
  const modal = (/** @type {Element} */ each) => CSS.supports("selector(:modal)") ? each.matches(":modal") : getComputedStyle(each).position === "fixed";
  const all = found.filter(each => each.localName === "input" || modal(each));
  return all.length > 0 ? all : null;
}
