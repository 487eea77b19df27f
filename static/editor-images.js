// Images by paste, drop or picker.

import { type } from "./editor-tools.js";
import { Refusal, upload } from "./server.js";

/**
 * Where a place in a text is after an edit.
 * @param {number} place
 * @param {string} before
 * @param {string} after
 * @returns {number}
 */
function moved(place, before, after) {
  if (after.startsWith(before.slice(0, place))) return place;
  const shifted = place + after.length - before.length;
  return Math.max(0, Math.min(shifted, after.length));
}

/**
 * Uploads images, and puts each into the text where the cursor was. Until then the text has no trace of
 * them, so one can write on, and nothing half-done can be saved.
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} body
 * @returns {(file: File) => Promise<void>}
 */
function imageInserter(form, body) {
  const progress = /** @type {HTMLElement} */ (form.querySelector(".tools [role=status]"));
  /** The place of each image that is on its way. @type {Set<{ at: number }>} */
  const places = new Set();
  let text = body.value;
  /** Typing into the middle of an input method's composition would break it off. */
  let composed = Promise.resolve();
  body.addEventListener("compositionstart", () => {
    composed = new Promise((done) =>
      body.addEventListener("compositionend", () => setTimeout(done), { once: true }),
    );
  });
  body.addEventListener("input", () => {
    for (const place of places) place.at = moved(place.at, text, body.value);
    text = body.value;
  });

  /**
   * @param {{ at: number }} place
   * @param {string} image
   */
  function insert(place, image) {
    const { at } = place;
    const gap = /(^|\n\n)$/.test(body.value.slice(Math.max(0, at - 2), at)) ? "" : "\n\n";
    const markdown = `${gap}${image}\n\n`;
    const focused = document.activeElement;
    const [start, end] = [body.selectionStart, body.selectionEnd].map((edge) =>
      edge >= at ? edge + markdown.length : edge,
    );
    const later = [...places].filter((other) => other.at === at);
    type(body, at, at, markdown);
    for (const other of later) other.at = at + markdown.length;
    body.setSelectionRange(start, end);
    if (focused instanceof HTMLElement && focused.matches("input, select, textarea"))
      focused.focus();
  }

  return async (file) => {
    const place = { at: body.selectionEnd };
    text = body.value;
    places.add(place);
    progress.textContent = form.dataset.uploading ?? "";
    const name = file.name.replace(/\.\w+$/, "").replace(/[[\]\\]/g, "");
    try {
      await upload(file, async (address) => {
        await composed;
        insert(place, `![${name}](${address})`);
      });
    } catch (error) {
      alert(`${file.name}: ${error instanceof Refusal ? error.message : form.dataset.offline}`);
    }
    places.delete(place);
    if (places.size === 0) progress.textContent = "";
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLTextAreaElement} body
 * @returns {void}
 */
export function addImages(form, body) {
  const picker = /** @type {HTMLInputElement} */ (form.querySelector("[type=file]"));
  const insertImage = imageInserter(form, body);
  /**
   * @param {Event} event
   * @param {FileList | null | undefined} files
   */
  const take = (event, files) => {
    if (files?.length) event.preventDefault();
    for (const file of files ?? []) insertImage(file);
  };
  form.querySelector("[data-do=pick]")?.addEventListener("click", () => picker.click());
  picker.addEventListener("change", (event) => {
    take(event, picker.files);
    picker.value = "";
  });
  body.addEventListener("paste", (event) => {
    // A word processor offers a picture of the copied text beside the text itself.
    const types = event.clipboardData?.types ?? [];
    if (!(types.includes("text/plain") && types.includes("text/html")))
      take(event, event.clipboardData?.files);
  });
  form.addEventListener("drop", (event) => take(event, event.dataTransfer?.files));
  form.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}
