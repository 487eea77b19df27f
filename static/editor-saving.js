// Sending the editor's text: by itself after a pause in typing, or when a button is pressed.

import { recover } from "./editor-recovery.js";
import { same, Text } from "./editor-text.js";
import { post, Refusal, uploadsDone } from "./server.js";

const PAUSE_MS = 1500;
const RETRY_MS = 5000;

/**
 * @param {HTMLFormElement} form
 * @returns {void}
 */
export function keepSaved(form) {
  const text = new Text(form);
  /** @param {string} name */
  const notice = (name) => /** @type {HTMLElement} */ (form.querySelector(`[data-notice=${name}]`));
  const status = /** @type {HTMLElement} */ (form.querySelector("output"));
  /** Requests go one at a time, since each changes the address and the version of the next. */
  let requests = Promise.resolve();
  let timer = 0;
  let submitting = false;

  /** @param {string} words the name of one of the form's data attributes */
  const say = (words) => {
    status.textContent = form.dataset[words] ?? "";
  };

  /** @param {unknown} [error] with none, the last complaint goes */
  function complain(error) {
    const reason = error instanceof Refusal ? error.message : error ? form.dataset.offline : "";
    Object.assign(notice("trouble"), { hidden: !reason, textContent: reason });
    notice("sign-in").hidden = !(error instanceof Refusal && error.status === 403);
  }

  /** @param {number} delay */
  function saveIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(() => {
      requests = requests.then(autosave);
    }, delay);
  }

  async function autosave() {
    if (text.is("held")) say(text.keepCopy() ? "keptHere" : "");
    const isBlank = !text.base && !text.field("title").value && !text.field("body").value;
    if (!text.is("typed") || isBlank) return;
    const request = text.request(text.base);
    request.delete("once");
    text.apply("send");
    try {
      const answer = await (await post(`${text.address}/autosave`, request)).json();
      text.stored(answer);
      text.apply("accept");
      if (text.is("saved")) say(answer.revision ? "putAside" : "draftSaved");
      complain();
      if (!answer.revision) form.querySelector(".bad:not([data-notice])")?.remove();
      notice("loaded").hidden ||= !text.is("held");
    } catch (error) {
      const refusal = error instanceof Refusal && error.status < 500 ? error : undefined;
      if (refusal?.version) text.newest = String(refusal.version);
      if (refusal?.status === 404) startAnew();
      const isKept = text.apply(refusal?.version || refusal?.status === 404 ? "hold" : "fail");
      say(isKept ? "keptHere" : "offline");
      complain(refusal);
      // Only the author can mend any other refusal, but a sign-in may come from another tab.
      if (!refusal || refusal.status === 403) saveIn(RETRY_MS);
    }
  }

  /** The article has been purged, so a save will make a new one. */
  function startAnew() {
    text.base = "";
    text.newest = "";
    text.moveTo(0);
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {string} [told] the newer version that the author knew of, and by pressing chose to replace
   */
  async function submit(button, told) {
    if (!(await uploadsDone())) return false;
    const request = text.request(text.is("held") ? (told ?? text.base) : text.base);
    request.set("status", button.value);
    const sent = text.values;
    text.keepCopy();
    try {
      const answer = await (await post(text.address, request)).json();
      text.apply(same(sent, text.values) ? "submit" : "save");
      text.stored(answer);
      location.assign(answer.location);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status >= 500 || error.status === 413) {
        complain(error);
        notice("trouble").scrollIntoView();
        return false;
      }
      // Sent plainly, it comes back with the reason and whatever more is needed, such as a password.
      const pressed = { type: "hidden", name: "status", value: button.value };
      form.append(Object.assign(document.createElement("input"), pressed));
      form.submit();
    }
    return true;
  }

  function saveNow() {
    text.apply("save");
    saveIn(0);
  }

  form.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && ["file", "password"].includes(target.type)) return;
    say("");
    notice("recovered").hidden = true;
    text.apply("type");
    saveIn(PAUSE_MS);
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = /** @type {HTMLButtonElement} */ (event.submitter);
    if (button.value === "later" && !form.querySelector("[name=password]")) return saveNow();
    if (submitting) return;
    submitting = true;
    const told = text.is("held") ? text.newest : undefined;
    requests = requests.then(async () => {
      submitting = await submit(button, told);
    });
  });

  form.addEventListener("refill", () => say(""), true);

  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.isComposing) return;
    if (event.key === "s") saveNow();
    else if (event.key === "Enter")
      /** @type {HTMLElement} */ (form.querySelector(".primary")).click();
    else return;
    event.preventDefault();
  });

  addEventListener("beforeunload", (event) => {
    if (!submitting && !text.keepCopy()) event.preventDefault();
  });
  addEventListener("pagehide", () => {
    clearTimeout(timer);
    text.close();
  });
  // A page from the browser's memory has a version that may be old, so it is opened afresh.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  // From here on the copy does what the browser's refilling would.
  form.autocomplete = "off";
  recover(text, notice);
}
