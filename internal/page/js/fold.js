// What cuts a node off. The live counterpart of skipped.go in the capture package.

/** The elements around a node that cut off what of it lies outside them. @param {Node} node */
function clippersOf(node) {
  const clippers = [];
  let escapes = false;
  for (const at of ancestry(node)) {
    const { position, overflowY, display } = getComputedStyle(at);
    if (display === "contents") continue;
    const clips = at !== node && overflowY !== "visible" && display !== "inline" && !at.matches("html, body");
    if (position !== "static") escapes = false;
    if (clips && !escapes) clippers.push(at);
    if (position === "fixed" || position === "absolute" && at.matches("dialog, [popover]")) break;
    if (position === "absolute") escapes = true;
  }
  return clippers;
}

/** Whether an element, if it clips, is a panel that has been shut. @param {Element} element */
function isFold(element) {
  const BORDERS = 4 / devicePixelRatio;
  if (Math.min(element.clientWidth, element.clientHeight) > BORDERS) return false;
  const { overflowY, display } = getComputedStyle(element), { width, height } = element.getBoundingClientRect();
  const thinnest = overflowY === "clip" ? height : Math.min(width, height);
  if (overflowY === "visible" || thinnest > BORDERS || thinnest > 0 && Math.max(width, height) <= BORDERS || display.startsWith("table-")) return false;
  const parts = [element, ...everything(element)];
  if (parts.some(part => getComputedStyle(part).getPropertyValue("content-visibility") === "auto")) return false;
  const controls = parts.slice(1).filter(part => part.matches(CONTROLS) && laidOut(part)).length;
  const text = !!element.textContent?.trim() || parts.some(part => part.matches("slot, iframe") || part.shadowRoot?.textContent?.trim());
  return controls > 1 || text && (controls > 0 || !ancestry(element).some(at => at.matches(`label, ${CONTROLS}`)));
}

/** Whether a node has a box that is not drawn: in a panel that has been shut, or in a template of SVG. @param {Node} node */
function isFolded(node) {
  const element = elementOf(node), folds = ancestry(node).filter(isFold);
  return folds.length > 0 && clippersOf(node).some(at => folds.includes(at)) ||
    element instanceof SVGElement && !!element.closest("defs, symbol, mask, clipPath, marker, pattern");
}
