// The toolbar and its keyboard shortcuts.

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+";

/**
 * Replaces a stretch of the text as typing would, so that Undo still works.
 * @param {HTMLTextAreaElement} body
 * @param {number} start
 * @param {number} end
 * @param {string} text
 * @returns {void}
 */
export function type(body, start, end, text) {
  body.focus();
  body.setSelectionRange(start, end);
  if (document.activeElement === body && document.execCommand("insertText", false, text)) return;
  body.setRangeText(text, start, end, "end");
  body.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Puts marks around the selection, or takes them away if they are there.
 * @param {HTMLTextAreaElement} body
 * @param {string} before
 * @param {string} after
 * @returns {void}
 */
function wrap(body, before, after = before) {
  const { selectionStart: start, value } = body;
  const chosen = value.slice(start, body.selectionEnd).trimEnd();
  const end = start + chosen.length;
  // Two stars make bold and one italic, so only an odd number has an italic one to take away.
  const stars = start - value.slice(0, start).replace(/\*{0,3}$/, "").length;
  const isBoldOnly = before === "*" && stars === 2;
  const wrapped = value.endsWith(before, start) && value.startsWith(after, end) && !isBoldOnly;
  if (wrapped) type(body, start - before.length, end + after.length, chosen);
  else type(body, start, end, before + chosen + after);
  const shift = wrapped ? -before.length : before.length;
  body.setSelectionRange(start + shift, end + shift);
}

/**
 * Starts each selected line with a mark, or takes it away if it is there.
 * @param {HTMLTextAreaElement} body
 * @param {string} mark
 * @returns {void}
 */
function prefix(body, mark) {
  const start = body.value.slice(0, body.selectionStart).lastIndexOf("\n") + 1;
  const marked = body.value.startsWith(mark, start);
  const end = Math.max(body.selectionEnd, marked ? start + mark.length : start);
  const lines = body.value.slice(start, end).split("\n");
  const changed = lines.map((line) =>
    marked ? line.replace(new RegExp(`^${mark}`), "") : mark + line,
  );
  type(body, start, end, changed.join("\n"));
}

/** @type {Record<string, (body: HTMLTextAreaElement) => void>} */
const TOOLS = {
  bold: (body) => wrap(body, "**"),
  italic: (body) => wrap(body, "*"),
  heading: (body) => prefix(body, "## "),
  quote: (body) => prefix(body, "> "),
  code(body) {
    const several = body.value.slice(body.selectionStart, body.selectionEnd).includes("\n");
    if (several) wrap(body, "```\n", "\n```");
    else wrap(body, "`");
  },
  link(body) {
    wrap(body, "[", "]()");
    if (body.value.startsWith("]()", body.selectionEnd)) {
      body.setSelectionRange(body.selectionEnd + 2, body.selectionEnd + 2);
    }
  },
};

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} body
 * @returns {void}
 */
export function addTools(form, body) {
  const bar = /** @type {HTMLElement} */ (form.querySelector(".tools"));
  const buttons = [...bar.querySelectorAll("button")];
  bar.hidden = false;
  for (const button of buttons) {
    const { tool, key } = button.dataset;
    if (tool) button.addEventListener("click", () => TOOLS[tool](body));
    if (key) button.title += ` (${MODIFIER}${key.toUpperCase()})`;
  }
  body.addEventListener("keydown", (event) => {
    const plain = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
    const button = buttons.find((button) => plain && button.dataset.key === event.key);
    if (button) event.preventDefault();
    button?.click();
  });
}
