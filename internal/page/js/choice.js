// Checkboxes, lists and file fields.

const CHECKABLE = "input[type=checkbox], input[type=radio], [aria-checked], [role=checkbox], [role=radio], [role=switch], [aria-pressed]";

/** @param {Node} node @returns {{checked: string, radio: boolean} | null} null if it cannot be checked */
function checkState(node) {
  const element = elementOf(node), inner = everything(element).filter(each => each.matches(CHECKABLE));
  const box = [element, element.closest("label")?.control, inner.length === 1 ? inner[0] : null, element.closest(CHECKABLE)]
    .find(each => each?.matches(CHECKABLE));
  if (!box || !box.isConnected) return null;
  if (box instanceof HTMLInputElement && /^(checkbox|radio)$/.test(box.type)) {
    return { checked: box.indeterminate ? "mixed" : String(box.checked), radio: box.type === "radio" };
  }
  const checked = box.getAttribute("aria-checked") ?? box.getAttribute("aria-pressed") ?? "false";
  return { checked, radio: /radio$/.test(box.getAttribute("role") ?? "") };
}

/** The state once the app has dealt with the click, unless its row now shows another item. @param {Node} node @param {Known | null} known */
async function checkStateAnswered(node, known) {
  await answered();
  const state = isRecycled(node, known) ? null : checkState(node);
  return state && { ...state, renamed: !isStill(node, known) };
}

/** What to click to toggle a node: not a whole row, but the box in it. @param {Node} node */
function toggleOf(node) {
  const element = elementOf(node);
  if (element.matches(CHECKABLE) || element.closest("label")?.control) return node;
  return everything(element).find(each => each.matches(CHECKABLE)) ?? node;
}

/** The options of a native list, or null if it is none. @param {Node} node */
function optionsOf(node) {
  const list = node instanceof HTMLOptionElement ? node.closest("select") : fieldOf(node);
  if (!(list instanceof HTMLSelectElement)) return null;
  return {
    multiple: list.multiple,
    own: node instanceof HTMLOptionElement ? node.index : -1,
    options: [...list.options].map(option => ({
      value: option.value, text: option.label.replace(/\s+/g, " ").trim(), selected: option.selected, disabled: option.matches(":disabled, [hidden]"),
    })),
  };
}

/** @param {unknown} list */
function isOpenList(list) {
  return list instanceof HTMLSelectElement && CSS.supports("selector(:open)") && list.matches(":open");
}

/** Chooses in a native list, whose popup is no part of the page. @param {Node} node @param {number[]} indexes @param {Known | null} known */
async function choose(node, indexes, known) {
  const list = /** @type {HTMLSelectElement} */ (elementOf(node).closest("select") ?? fieldOf(node));
  expectInput();
  list.focus({ preventScroll: true });
  if (!await outlastsBlur(node, known)) return { recycled: true };
  for (const option of list.options) option.selected = indexes.includes(option.index);
  announceChange(list);
  await answered();
  return list.isConnected ? optionsOf(list) : null;
}

/** The file field that a node is, labels or wraps; or null if it has to be clicked. @param {Node} node */
function fileFieldOf(node) {
  const element = elementOf(node), label = element.closest("label"), inner = element.querySelectorAll("input[type=file]");
  // Rows can share a hidden field, and learn from the click whose turn it is.
  if (label?.control && !label.contains(label.control) && !isVisible(label.control)) return null;
  return [element, label?.control, inner.length === 1 ? inner[0] : null].find(each => each?.matches("input[type=file]")) ?? null;
}

/** What would keep a person from giving files to a node, or "". @param {Node} node */
function barToFiles(node) {
  const buttons = [...elementOf(node).querySelectorAll("button")];
  if (isDisabled(node) || buttons.length > 0 && buttons.every(isDisabled)) return "disabled";
  const dialogs = [...document.querySelectorAll("dialog[open], [aria-modal=true]")].filter(isVisible);
  return dialogs.length > 0 && !dialogs.some(dialog => holds(dialog, node)) && spot(node).problem === "covered" ? "behind a dialog" : "";
}

/** @param {HTMLInputElement} field @param {{names?: string[]}} [announced] what nextFiles saw */
function filesOf(field, announced) {
  const names = announced?.names ?? [...field.files ?? []].map(file => file.name);
  return { multiple: field.multiple, folder: field.webkitdirectory, disabled: isDisabled(field), names };
}

/** Notes the names of a field's files when it next gets some. @param {HTMLInputElement} field */
function nextFiles(field) {
  /** @type {{names?: string[]}} */
  const announced = {};
  const note = () => { announced.names = filesOf(field).names; };
  field.addEventListener("input", note, { once: true, capture: true });
  after(() => field.removeEventListener("input", note, true), GUARD_LIFE);
  return announced;
}
