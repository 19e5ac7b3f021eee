// Text fields and editors.

/** @param {Element | null} element */
function editContextOf(element) {
  return /** @type {{editContext?: EventTarget & {text: string}} | null} */ (element)?.editContext;
}

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return !/^(button|submit|reset|image|checkbox|radio|file|hidden)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || !!editContextOf(element) ||
    element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The field that a node is, labels or wraps. @param {Node} node @returns {Element} */
function fieldOf(node) {
  const element = elementOf(node);
  if (takesText(element) || element.matches("input, select")) return element;
  const labelled = element.closest("label")?.control;
  if (labelled && !element.matches(CONTROLS)) return labelled;
  if (element.matches(`${EDITORS}, .view-lines, .view-line, .xterm-screen`)) return element.closest(EDITORS)?.querySelector(EDITOR_INPUTS) ?? element;
  // A part of a document stands for the whole only if it is the whole.
  const host = ancestry(element).find(takesText);
  if (host) return host.textContent === element.textContent ? host : element;
  const inner = element.matches("html, body") ? [] : everything(element).filter(each => each.matches("input, select") || takesText(each));
  const shown = inner.filter(each => isVisible(surfaceOf(each)));
  return shown.length === 1 ? shown[0] : element;
}

/** @param {Element} field */
function kindOf(field) {
  if (field.matches(EDITOR_INPUTS) && field.closest(EDITORS)) return field.closest(".xterm") ? "terminal" : "code";
  if (!takesText(field)) return field instanceof HTMLSelectElement ? "select" : "none";
  if (field instanceof HTMLInputElement) return /^(date|time|datetime-local|month|week|range|color)$/.test(field.type) ? "picker" : "line";
  return field instanceof HTMLTextAreaElement ? "area" : editContextOf(field) ? "context" : "rich";
}

/** Also true of a field that only a style draws as dots. @param {Element} element */
function isPassword(element) {
  return element.matches("input[type=password]") || takesText(element) &&
    /^(disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
}

/** What a field is and holds. @param {Element} field */
function inspect(field) {
  const kind = kindOf(field), input = /** @type {HTMLInputElement} */ (field);
  const native = field.matches("input, textarea, select");
  return {
    kind,
    type: field instanceof HTMLInputElement ? field.type : "",
    password: isPassword(field),
    combobox: field.matches("input[role=combobox]"),
    connected: field.isConnected,
    readOnly: kind !== "terminal" && (!!input.readOnly || field.getAttribute("aria-readonly") === "true" ||
      field.getAttribute("contenteditable") === "false"),
    disabled: isDisabled(field),
    selected: input.selectionStart !== input.selectionEnd || input.selectionStart === null,
    maxLength: (kind === "line" || kind === "area") && input.type !== "number" ? input.maxLength : -1,
    value: kind === "code" || kind === "terminal" ? "" : native ? input.value :
      editContextOf(field)?.text ?? (kind !== "rich" ? "" : isPassword(field) ? field.textContent ?? "" : input.innerText),
  };
}

/** @param {Node} node */
function inspectFieldOf(node) {
  const field = fieldOf(node);
  return { ...inspect(field), own: field === node };
}

/** What a field holds once the app has dealt with the last input. @param {Element} field */
async function inspectAnswered(field) {
  await answered();
  return inspect(field);
}

/** Whether the keys for a field may go on in another: the same one drawn anew, or the next part of a code or a date. @param {Element} from @param {Element} to */
function continuesIn(from, to) {
  if (!takesText(to) || to.localName !== from.localName) return false;
  if (!from.isConnected) return ["id", "name", "aria-label", "placeholder"].every(name => from.getAttribute(name) === to.getAttribute(name));
  const NARROW = 100, { value, maxLength } = inspect(from);
  return (value.length === maxLength || from.getBoundingClientRect().width < NARROW) && ancestry(from).slice(1, 5).some(group => holds(group, to));
}

/** What an input would hold if it were given a text. @param {HTMLInputElement} field @param {string} text */
function wouldHold(field, text) {
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) {
    if (field.hasAttribute(name)) copy.setAttribute(name, field.getAttribute(name) ?? "");
  }
  copy.value = text;
  return copy.value;
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Whether a node has the same meaning after a move of the focus. Leaving another field can commit an edit that sorts the rows anew.
 * @param {Node} node @param {Known | null} known
 */
async function outlastsBlur(node, known) {
  await null; // for an app that draws in a microtask
  return !isRecycled(node, known);
}

/** Sets a date, a range or a colour, whose pickers take no typed text. @param {HTMLInputElement} field @param {string} text @param {Known | null} known */
async function setValue(field, text, known) {
  expectInput();
  field.focus({ preventScroll: true });
  if (!await outlastsBlur(field, known)) return false;
  field.value = text;
  announceChange(field);
  return true;
}

/** Gives an element the focus, and says whether it kept it. @param {Node} node */
function takeFocus(node) {
  const element = /** @type {HTMLElement} */ (elementOf(node));
  element.focus?.();
  return holds(element, focused(node) ?? document.documentElement) && !element.matches("html");
}

/** Focuses a node or else its field. Text that is typed next goes after what is there, unless the caret has a place. @param {Node} node */
function focusAtEnd(node) {
  const field = fieldOf(node), kind = kindOf(field), had = focused(node) === field;
  if (!takeFocus(node) && !takeFocus(field)) return false;
  const fresh = kind === "rich" || (kind === "line" || kind === "area") && !/** @type {HTMLInputElement} */ (field).selectionEnd;
  if (!had && fresh && focused(node) === field) getSelection()?.modify("move", "forward", "documentboundary");
  return true;
}

/** Focuses a native field, selects its text and guards it. @param {HTMLInputElement} field @param {string} token @param {Watch} watch */
function selectText(field, token, watch) {
  if (!takeFocus(field)) return false;
  field.select();
  arm(field, token, watch);
  return true;
}

/** Selects all of a rich text field, if the app kept the select-all chord from doing so. @param {HTMLElement} field */
async function ensureSelected(field) {
  await nextFrame(); // editors learn of a selection from an event that comes late
  const selection = getSelection();
  /** @param {string} text */
  const size = text => text.replace(/\s/g, "").length;
  if (!selection || size(selection.toString()) >= size(field.innerText)) return;
  selection.selectAllChildren(field);
  await nextFrame();
}

/**
 * Offers text as a paste, which editors take whole, without indenting it or closing brackets.
 * @param {Element} field @param {string} text
 * @returns {"taken" | "ignored" | "unfocused"}
 */
function paste(field, text) {
  if (!holds(field, focused(field) ?? document.documentElement)) return "unfocused";
  expectInput();
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (field.classList.contains("ProseMirror")) { // from plain text it drops empty lines
    const lines = text.replace(/&/g, "&amp;").replace(/</g, "&lt;").split("\n");
    clipboardData.setData("text/html", lines.map((line, i) => `<p${i ? "" : ' data-pm-slice="1 1 []"'}>${line}</p>`).join(""));
  }
  return field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true })) ? "ignored" : "taken";
}

/** What an editor would copy. The system's clipboard is not touched. @param {Element} field */
async function copied(field) {
  await nextFrame();
  const clipboardData = new DataTransfer();
  field.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return clipboardData.getData("text/plain");
}
