// What is dragged, and what lies under it.

/** The text by which its copies can be known, and whether the app means it for an HTML5 drag. @param {Node} node */
function dragged(node) {
  const around = ancestry(node);
  return { text: around.map(at => at.textContent?.trim()).find(Boolean) ?? "", native: around.some(at => at.matches("[draggable=true]")) };
}

/**
 * What else than a destination would take a drop at a point, or null. A copy of the
 * dragged thing, a placeholder and an overlay that is made for the destination do not count.
 * @param {Node} node @param {Point} at @param {string} text of the dragged thing
 */
function dropSite(node, at, text) {
  const goal = elementOf(surfaceOf(node)), box = boxOf(goal), SLACK = 8;
  for (const hit of [hitAt(at, node), ...document.elementsFromPoint(at.x, at.y)]) {
    if (!hit || reaches(node, hit) || holds(hit, goal)) break;
    const thing = ancestry(hit).filter(each => !holds(each, goal)).pop() ?? hit, says = thing.textContent?.trim(), own = boxOf(hit);
    if (text && says?.includes(text)) continue;
    const shared = overlap(own, box);
    if (!says || shared.width > own.width - SLACK && shared.height > own.height - SLACK && hasArea(shared)) break;
    return { ...describe(hit), box: own };
  }
  return null;
}
