// The editor's script. The form works without it.

import { addImages } from "./editor-images.js";
import { keepSaved } from "./editor-saving.js";
import { suggestTags } from "./editor-tags.js";
import { addTools } from "./editor-tools.js";
import { post, Refusal } from "./server.js";

const PREVIEW_DELAY_MS = 200;

const form = /** @type {HTMLFormElement} */ (document.getElementById("editor"));
const body = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("body"));

/**
 * Shows the text as the server renders it: beside the text on a wide screen, instead of it on a phone.
 * @param {HTMLElement} pane
 * @param {HTMLElement} toggle
 * @returns {void}
 */
function addPreview(pane, toggle) {
  let timer = 0;
  /** One is asked for at a time, however fast the typing and however slow the server. */
  let rendering = Promise.resolve();
  /** @type {string | undefined} */
  let shown;
  const render = () => {
    rendering = rendering.then(async () => {
      const text = body.value;
      if (pane.hidden || text === shown) return;
      try {
        pane.innerHTML = await (await post("/preview", new URLSearchParams({ body: text }))).text();
        shown = text;
      } catch (error) {
        if (!(error instanceof Refusal && [413, 422].includes(error.status))) return;
        pane.textContent = error.message;
        shown = text;
      }
    });
  };
  /** @param {boolean} visible */
  const show = (visible) => {
    pane.hidden = !visible;
    toggle.ariaPressed = String(visible);
    render();
  };
  toggle.addEventListener("click", () => show(Boolean(pane.hidden)));
  body.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(render, PREVIEW_DELAY_MS);
  });
  body.addEventListener("refill", render);
  body.addEventListener("scroll", () => {
    const progress = body.scrollTop / (body.scrollHeight - body.clientHeight || 1);
    pane.scrollTop = progress * (pane.scrollHeight - pane.clientHeight);
  });
  show(matchMedia("(min-width: 56rem)").matches);
}

/**
 * Makes the main button say so when it will schedule the article.
 * @param {HTMLInputElement} date
 * @param {HTMLElement} button
 * @returns {void}
 */
function nameTheAction(date, button) {
  const usual = button.textContent;
  // Both times are as the site's clocks show them, so they are compared as if in UTC.
  const lead = Date.parse(`${date.dataset.now}Z`) - Date.now();
  const rename = () => {
    const isLater =
      button.matches("[name=status]") && Date.parse(`${date.value}Z`) > Date.now() + lead;
    const label = isLater ? (form.dataset.schedule ?? "") : usual;
    if (button.textContent !== label) button.textContent = label;
  };
  for (const event of ["input", "refill"]) date.addEventListener(event, rename);
  setInterval(rename, 1000);
  rename();
}

/**
 * @param {string} selector
 * @returns {HTMLInputElement}
 */
const part = (selector) => /** @type {HTMLInputElement} */ (form.querySelector(selector));

addTools(form, body);
addImages(form, body);
addPreview(part("#preview"), part("[data-do=preview]"));
suggestTags(part("[name=tags]"), part(".suggestions"), part("#known-tags"));
nameTheAction(part("[name=publish_at]"), part(".actions .primary"));
keepSaved(form);
