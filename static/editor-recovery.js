// Bringing back what this browser has and the server has not. Nothing here sends anything.

import { forgetAsSeen, keep, leftBehind, newEditorName } from "./editor-copies.js";
import { same } from "./editor-text.js";

/** @import { Text } from "./editor-text.js" */

/**
 * Resumes the copy that a closed editor left of this very version, and offers any others.
 * @param {Text} text
 * @param {(name: string) => HTMLElement} notice
 * @returns {void}
 */
export function recover(text, notice) {
  const isAsStored = text.is("saved");
  const copies = leftBehind(text.field("account").value, text.address);
  // The browser has refilled the form, or the author was quicker than this script.
  const isRefilled = !same(text.values, text.served);
  const resumed =
    isAsStored && !isRefilled
      ? copies.find(
          (copy) => copy.resumable && copy.version === text.base && !same(copy.values, text.served),
        )
      : copies.find((copy) => copy.resumable && same(copy.values, text.values));
  if (resumed) {
    // As the same editor, it does not conflict with a save of its own that got no answer.
    Object.assign(text, { editor: resumed.editor, sequence: resumed.sequence });
    text.fill(resumed.values);
    text.form.querySelector(`[data-revision="${resumed.revision}"]`)?.remove();
  }
  if (isAsStored && (resumed || isRefilled)) {
    text.apply("show");
    notice("recovered").hidden = false;
  }

  const others = copies.filter((copy) => copy !== resumed);
  const offers = others.filter(
    (copy) => !same(copy.values, text.values) && !(isAsStored && same(copy.values, text.served)),
  );
  // The server has these, or this editor's own copy does.
  if (text.keepCopy()) for (const copy of others) if (!offers.includes(copy)) forgetAsSeen(copy);
  notice("older").hidden = offers.length === 0;

  /** @type {Record<string, () => void>} */
  const choices = {
    discard() {
      text.fill(text.served);
      text.apply("discard");
    },
    load() {
      const offer = offers.shift();
      if (!offer) return;
      // What it replaces is offered in its turn.
      const replaced = text.copy();
      if (text.needsCopy && keep(replaced)) offers.push(replaced);
      // As another editor, so that its autosave does not take the place of the last one's.
      Object.assign(text, { editor: newEditorName(), sequence: 0 });
      text.fill(offer.values);
      text.base = offer.version;
      if (text.apply("hold")) forgetAsSeen(offer);
      notice("loaded").hidden = false;
    },
    forget() {
      const offer = offers.shift();
      if (offer) forgetAsSeen(offer);
    },
  };
  text.form.addEventListener("click", ({ target }) => {
    const choice = /** @type {HTMLElement} */ (target).dataset.do ?? "";
    choices[choice]?.();
    notice("recovered").hidden ||= !text.is("shown");
    notice("older").hidden = offers.length === 0;
  });
}
