// What is dragged, and what lies under it.

/** The text by which its copies can be known, and whether the app means it for an HTML5 drag. @param {Node} node */
function dragged(node) {
  const around = ancestry(node);
  return { text: around.map(at => at.textContent?.trim()).find(Boolean) ?? "", native: around.some(at => at.matches("[draggable=true]")) };
}

/**
 * What else than a destination would take a drop at a point, or null. A copy of the
 * dragged thing, a placeholder and an overlay that lies mostly on the destination do not count.
 * @param {Node} node @param {Point} at @param {string} text of the dragged thing
 */
function dropSite(node, at, text) {
  const goal = elementOf(surfaceOf(node)), box = boxOf(goal);
  for (const hit of [hitAt(at, node), ...document.elementsFromPoint(at.x, at.y)]) {
    if (!hit || reaches(node, hit) || holds(hit, goal)) break;
    const thing = ancestry(hit).filter(each => !holds(each, goal)).pop() ?? hit, says = thing.textContent?.trim(), own = boxOf(hit);
    if (text && says?.includes(text)) continue;
    const shared = overlap(own, box);
    if (!says || hasArea(shared) && shared.width * shared.height > own.width * own.height * 2 / 3) break;
    return { ...describe(hit), box: own };
  }
  return null;
}

/** Holds still while the app answers a drag, if it has set anything going, and says whether something was sliding. */
async function linger() {
  const PAUSE = 60, LONGEST = 600, began = performance.now(); // some libraries look at the mouse only every 50 ms
  const sliding = () => document.getAnimations().some(each => each.playState === "running" && Number(each.effect?.getComputedTiming().endTime) <= LONGEST);
  const pause = () => new Promise(resolve => after(() => resolve(null), PAUSE));
  if (document.hidden) return false;
  if (appActivity() !== beforeInput && !sliding()) await pause();
  if (!sliding()) return false;
  while (sliding() && performance.now() - began < LONGEST) await nextFrame();
  await pause();
  return true;
}
