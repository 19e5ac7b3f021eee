// What Go may call. The other files are joined with this one in a single scope,
// in an isolated world that the page cannot see.

function exported() {
  return {
    answer, derive, witness, isStill, isRecycled, describe, focused, hitAt, viewport, nextFrame, answered,
    surfaceOf, aim, glance, ready, reveal, through, underPointer, dragged, linger, dropSite, showing, armInTime, armAtFocus, verdictOf, disarm,
    fieldOf, isPassword, inspect, inspectFieldOf, inspectAnswered, wouldHold, setValue, takeFocus, focusAtEnd, selectText, ensureSelected, paste, copied,
    checkState, checkStateAnswered, toggleOf, optionsOf, choose, fileFieldOf, barToFiles, filesOf, nextFiles,
    hello, marked, query, layOutAll, nodeCount, paragraphsWith, simpleText, htmlOf, secretsOf, attributeOf, stylesOf, statesOf, measure, revealed,
    scrollerOf, describeArea, scrollState, scrollOn, restoreScrollbars, watched, unwatch,
  };
}

/**
 * Calls several of them on one node.
 * @param {Node} node @param {Record<string, unknown[] | null>} questions
 * @returns {object}
 */
function answer(node, questions) {
  const library = /** @type {Record<string, Function>} */ (exported());
  return Object.fromEntries(Object.entries(questions).map(([name, args]) => [name, library[name](node, ...args ?? [])]));
}

/**
 * Calls one of them that leads from a node to another, and remembers the way.
 * @param {Node | null} node @param {string} name @param {unknown[]} args
 * @returns {Node | null}
 */
function derive(node, name, ...args) {
  const found = /** @type {Record<string, Function>} */ (exported())[name](node, ...args);
  if (node && found) origins.set(found, node);
  return found;
}
