/**
 * Reports a person's input to a binding. The listeners are passive, and live in
 * an isolated world. Unless their lease is renewed they remove themselves: the
 * process that asked for them may have been killed.
 * @param {ReturnType<typeof exported>} library
 * @param {(element: Element) => string} selectorOf
 * @param {string} binding
 * @param {number} lease in milliseconds
 */
function record(library, selectorOf, binding, lease) {
  const world = /** @type {any} */ (globalThis), slot = `${binding}Recorder`;
  if (world[slot]?.document === document) return;
  const { fieldOf, inspect, isPassword, describe } = library;
  const ending = new AbortController();
  /** @type {Element[]} */
  const elements = [];
  const passwords = new WeakSet();
  let expiry = setTimeout(stop, lease), changed = false;
  /** @type {{id: number, x: number, y: number} | undefined} */
  let pressed;
  /** @type {{element: Element, at: number} | undefined} */
  let wheeled;
  /** @type {{at: number, element: Element, keys: string[]} | undefined} The text being typed outside any field. */
  let typing;
  /** @type {{input: Element, id: number} | undefined} The button that opened a file field's chooser. */
  let opener;
  let lastClicked = 0;
  const now = () => performance.timeOrigin + performance.now();
  const scrolls = new WeakMap();
  const observer = new MutationObserver(noteChange);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  world[slot] = { document, stop, renew, element: (/** @type {number} */ id) => elements[id - 1] };

  function renew() {
    clearTimeout(expiry);
    [expiry, changed] = [setTimeout(stop, lease), false];
    return world[slot].document === document;
  }

  // The binding stays: a lease also runs out behind a dialog, and Chromium would not add it again.
  function stop() {
    clearTimeout(expiry);
    ending.abort();
    observer.disconnect();
    delete world[slot];
  }

  /** @param {{type: string} & Record<string, unknown>} message */
  function send(message) {
    if (message.type !== "type" && message.type !== "changed") typing = undefined;
    world[binding]?.(JSON.stringify({ sent: now(), ...message }));
  }

  function noteChange() {
    if (!changed) send({ type: "changed" });
    changed = true;
  }

  /** What tells the element from others, as it is before the app has reacted. @param {Element} element */
  function about(element) {
    const id = elements.lastIndexOf(element) + 1 || elements.push(element);
    let words = "";
    for (let at = /** @type {Element | null} */ (element), up = 0; at && up < 6; at = at.parentElement, up++) {
      const text = at.textContent ?? "";
      if (up > 0 && text.length > 400) break;
      words += ` ${at.getAttribute("aria-label") ?? ""} ${at.getAttribute("title") ?? ""} ${text.slice(0, 400)}`;
    }
    const { name } = describe(element);
    return { id, name, words: `${name} ${words}`, selector: selectorOf(element) };
  }

  /** The role of a control whose name is simply its text, and which has no twin; or "". @param {Element} element */
  function plainRoleOf(element) {
    const role = element.getAttribute("role") ?? (element.matches("button") ? "button" : element.matches("a[href]") ? "link" : "");
    if (!/^(button|link|tab|menuitem|option)$/.test(role) || element.firstElementChild || element.matches("[aria-label], [aria-labelledby]")) return "";
    const text = element.textContent?.trim();
    const alike = [...document.querySelectorAll("button, a[href], [role]")].filter(other => other.textContent?.trim() === text && other.getClientRects().length > 0);
    return alike.every(other => other.contains(element)) ? role : "";
  }

  /** @param {MouseEvent | KeyboardEvent} event */
  function modifiersOf(event) {
    if (event.getModifierState("AltGraph")) return [];
    return [event.ctrlKey && "Control", event.metaKey && "Meta", event.altKey && "Alt", event.shiftKey && "Shift"].filter(Boolean);
  }

  /** @template {keyof WindowEventMap} T @param {T} type @param {(event: WindowEventMap[T]) => void} handle */
  function listen(type, handle) {
    addEventListener(type, handle, { capture: true, passive: true });
    ending.signal.addEventListener("abort", () => removeEventListener(type, handle, true));
  }

  /** @template {keyof WindowEventMap} T @param {T} type @param {(event: WindowEventMap[T], element: Element) => void} handle */
  function on(type, handle) {
    listen(type, event => {
      const origin = event.composedPath()[0], element = origin === document ? document.documentElement : origin;
      if (!event.isTrusted || !(element instanceof Element)) return;
      if (isPassword(element)) passwords.add(element);
      handle(event, element);
    });
  }

  /** Whether the element's own input event says all about a click or a key on it. @param {Element} element */
  function reportsItself(element) {
    const control = element.closest("button, a[href]") ? element : element.closest("label")?.control ?? element;
    return !!control.closest("select, input[type=checkbox], input[type=radio], input[type=range], input[type=file]");
  }

  on("pointerdown", (event, element) => {
    [pressed, opener, lastClicked] = [undefined, undefined, 0];
    const onScrollbar = element.clientWidth > 0 && element.scrollHeight > element.clientHeight && event.offsetX > element.clientWidth;
    if (onScrollbar) wheeled = { element, at: Infinity };
    if (onScrollbar) return watchScrolling(element);
    if (reportsItself(element) || event.button > 2) return;
    const subject = about(element);
    pressed = { id: subject.id, x: event.clientX, y: event.clientY };
    send({ type: "down", ...subject, role: plainRoleOf(element), checked: element.closest("[role=checkbox], [role=switch]")?.getAttribute("aria-checked") ?? "" });
  });

  // Unlike click, this comes even if the app removed the element when it was pressed.
  on("pointerup", (event, element) => {
    const from = pressed, DRAG = 12;
    if (wheeled) wheeled.at = Math.min(wheeled.at, event.timeStamp);
    if (!from) return;
    pressed = undefined;
    const start = elements[from.id - 1], field = inspect(fieldOf(start)).kind;
    const inField = ["line", "area", "rich"].includes(field) && fieldOf(start).contains(start);
    const moved = Math.hypot(event.clientX - from.x, event.clientY - from.y) > DRAG;
    if (moved && !start.contains(element) && !inField) {
      if (getSelection()?.isCollapsed !== false) send({ type: "drag", from: from.id, ...about(element) });
    } else {
      lastClicked = from.id;
      send({ type: "click", id: from.id, button: ["left", "middle", "right"][event.button], modifiers: modifiersOf(event), inField });
    }
  });
  // The app's own click on a hidden file field, which is why it need not be trusted.
  listen("click", event => {
    const input = event.composedPath()[0];
    if (lastClicked && input instanceof HTMLInputElement && input.type === "file") opener = { input, id: lastClicked };
  });
  on("dblclick", (_, element) => {
    if (!reportsItself(element) && elements.includes(element) && !element.matches(":read-write")) send({ type: "dblclick", id: about(element).id });
  });
  on("drop", (_, element) => {
    if (pressed) send({ type: "drag", from: pressed.id, ...about(element) });
    pressed = undefined;
  });

  on("input", (_, element) => {
    if (element instanceof HTMLSelectElement) {
      return send({ type: "select", ...about(element), texts: [...element.selectedOptions].map(option => option.label) });
    }
    if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
      return send({ type: element.checked ? "check" : "uncheck", ...about(element) });
    }
    if (element instanceof HTMLInputElement && element.type === "file") {
      const subject = opener?.input === element ? { id: opener.id } : about(element);
      return send({ type: "upload", ...subject, texts: [...element.files ?? []].map(file => file.name) });
    }
    const { kind, value } = inspect(element);
    if (!["line", "area", "rich", "picker"].includes(kind)) return;
    const secret = passwords.has(element) || element.matches("[autocomplete*=password], [autocomplete=one-time-code], [autocomplete^=cc-]");
    send({ type: "fill", ...about(element), secret, texts: [secret ? "" : kind === "rich" ? value.replace(/\n$/, "") : value] });
  });

  on("keydown", (event, element) => {
    const { key } = event, modifiers = modifiersOf(event), { kind } = inspect(element);
    if (event.isComposing || /^(Control|Meta|Alt|AltGraph|Shift|CapsLock|NumLock|Dead|Process|Unidentified)$/.test(key)) return;
    const chord = modifiers.includes("Control") || modifiers.includes("Meta"), character = [...key].length === 1;
    if (["line", "area", "rich", "picker"].includes(kind)) {
      // What only edits the text is in the value that the field ends up with.
      const edits = character ? !chord || /^[acvxyz]$/i.test(key) : /^(Backspace|Delete|Home|End|Insert|ArrowLeft|ArrowRight)$/.test(key) ||
        kind !== "line" && /^Arrow|^Page/.test(key) || key === "Enter" && kind !== "line" && kind !== "picker" && modifiers.includes("Shift");
      if (edits) return;
      if (key === "Enter" && !chord && (kind === "area" || kind === "rich")) { // a new line, unless the app takes it
        const at = now();
        return void setTimeout(() => {
          if (event.defaultPrevented && !inspect(element).value.trim()) send({ type: "press", texts: [key], modifiers, at });
        }, 50);
      }
    } else if (reportsItself(element) && !chord && !/^(Tab|Enter|Escape)$/.test(key)) {
      return;
    }
    if (typing?.element !== element) typing = undefined;
    // A typo is taken out of the text, or a password would be in pieces.
    const erases = key === "Backspace" && modifiers.length === 0 && !!typing?.keys.length && kind !== "code";
    // On a Mac, Alt makes characters such as @ and €, and only the others are shortcuts.
    const types = character && !chord && (!modifiers.includes("Alt") || !!typing && /Mac/.test(navigator.platform));
    if (erases || types && (key !== " " || kind !== "none" || (typing?.keys.length ?? 0) > 1)) {
      typing ??= { at: now(), element, keys: [] };
      if (erases) typing.keys.pop();
      else typing.keys.push(key);
      return send({ type: "type", at: typing.at, kind, texts: [typing.keys.join("")] });
    }
    // With modifiers, key is what the layout makes of them, which is not what a person would call the chord.
    const name = key === " " ? "Space" : character && !/^[ -~]$/.test(key) ? /^(?:Key|Digit)(.)$/.exec(event.code)?.[1] ?? key : key;
    send({ type: "press", texts: [character && name !== "Space" ? name.toLowerCase() : name], modifiers });
  });

  /** Notes where the things around an element are scrolled to, before a person scrolls one. @param {Element} element */
  function watchScrolling(element) {
    for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
      if (!scrolls.has(at)) scrolls.set(at, at.scrollTop);
    }
  }

  on("pointerover", (_, element) => watchScrolling(element));
  on("wheel", (event, element) => {
    watchScrolling(element);
    wheeled = { element, at: event.timeStamp };
  });
  on("scroll", (event, element) => {
    const before = scrolls.get(element), SMOOTH = 500;
    scrolls.set(element, element.scrollTop);
    if (before === undefined || !wheeled || event.timeStamp - wheeled.at > SMOOTH) return;
    const by = Math.round(element.scrollTop) - Math.round(before);
    if (by !== 0) send({ type: "scroll", ...about(element), by });
  });
  // A shadow root changes unseen by the observer, and a style can show what was hidden.
  on("focusin", noteChange);
  on("pointerover", noteChange);
  on("transitionend", noteChange);
}
