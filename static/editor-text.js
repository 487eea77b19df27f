// The text in the editor, with the version that it is based on, its state, and its copy in this browser.

import { forget, keep, newEditorName } from "./editor-copies.js";
import { next } from "./editor-state.js";

/** @import { Copy } from "./editor-copies.js" */
/** @import { Change, State } from "./editor-state.js" */

const FIELDS = ["title", "body", "tags", "slug", "summary", "cover", "kind", "publish_at"];

/**
 * @param {string[]} a
 * @param {string[]} b
 * @returns {boolean}
 */
export function same(a, b) {
  return a.every((value, at) => value === b[at]);
}

export class Text {
  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.state = /** @type {State} */ (form.dataset.state);
    this.base = form.dataset.base ?? "";
    /** The newest version that the server is known to have. */
    this.newest = this.field("version").value;
    this.editor = newEditorName();
    this.sequence = 0;
    this.closed = false;
    /** @type {number | undefined} */
    this.revision = undefined;
    /** The fields as the server sent them, whatever the browser has put into them since. */
    this.served = FIELDS.map((name) => {
      const field = this.field(name);
      if (!(field instanceof HTMLSelectElement)) return field.defaultValue;
      return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])
        .value;
    });
  }

  get address() {
    return this.form.getAttribute("action") ?? "";
  }

  get values() {
    return FIELDS.map((name) => this.field(name).value);
  }

  /** A draft that is saved needs no copy. What is put aside does, since only its text is kept there. */
  get needsCopy() {
    return !this.is("saved") || (this.revision !== undefined && !same(this.values, this.served));
  }

  /**
   * @param {string} name
   * @returns {HTMLInputElement}
   */
  field(name) {
    return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(name));
  }

  /**
   * @param {Change} change
   * @returns {boolean} whether the text is safe, on the server or in this browser
   */
  apply(change) {
    if (change === "save") this.base = this.newest;
    this.state = next(this.state, change);
    return this.keepCopy();
  }

  /**
   * @param {State} state
   * @returns {boolean}
   */
  is(state) {
    return this.state === state;
  }

  /** @returns {boolean} whether the text is safe */
  keepCopy() {
    if (this.closed) return true;
    if (!this.needsCopy) forget(this.editor);
    return !this.needsCopy || keep(this.copy()) || this.is("saved");
  }

  /** Leaves the copy for the next editor to resume. From then on it is that one's, even if this page returns. */
  close() {
    if (this.closed) return;
    this.keepCopy();
    if (this.needsCopy) keep({ ...this.copy(), resumable: !this.is("held") });
    this.closed = true;
  }

  /** @returns {Copy} */
  copy() {
    const { editor, sequence, address, values, revision, base: version } = this;
    const account = this.field("account").value;
    return {
      editor,
      sequence,
      account,
      address,
      version,
      values,
      revision,
      resumable: false,
      time: Date.now(),
    };
  }

  /**
   * Puts other values into the form. That is not typing, so it fires `refill` and not `input`.
   * @param {string[]} values
   * @returns {void}
   */
  fill(values) {
    for (const [at, name] of FIELDS.entries()) {
      this.field(name).value = values[at];
      this.field(name).dispatchEvent(new Event("refill"));
    }
  }

  /**
   * The fields of the next save.
   * @param {string} version
   * @returns {URLSearchParams}
   */
  request(version) {
    this.field("version").value = version;
    this.field("editor").value = this.editor;
    this.field("sequence").value = String(++this.sequence);
    const request = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(this.form)]));
    // A date that is half typed reads as none, which would take the article's date away.
    if (this.field("publish_at").validity.badInput) request.delete("publish_at");
    return request;
  }

  /**
   * Takes in the article's id and version from the answer to a save.
   * @param {{ id: number, version: number, revision?: number }} answer
   * @returns {void}
   */
  stored({ id, version, revision }) {
    this.newest = String(version);
    // A text that was loaded while the save was on its way is still based on its own version.
    if (!this.is("held")) this.base = this.newest;
    this.revision = revision;
    this.moveTo(id);
  }

  /**
   * @param {number} id 0 for an article that is not on the server
   * @returns {void}
   */
  moveTo(id) {
    this.form.setAttribute("action", id ? `/edit/${id}` : "/create");
    history.replaceState(null, "", this.address);
    const links = /** @type {HTMLElement} */ (this.form.querySelector("[data-stored]"));
    links.hidden = !id;
    for (const link of links.querySelectorAll("a"))
      link.setAttribute("href", link.pathname.replace(/\d+/, String(id)));
    document.getElementById("delete")?.setAttribute("action", `/article/${id}/delete`);
  }
}
