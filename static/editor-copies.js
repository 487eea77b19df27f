// Copies of unsaved text, kept in this browser. Each open editor writes only its own, and sees only its
// account's.

/**
 * @typedef {object} Copy
 * @property {string} editor names the editor that wrote it, here and to the server
 * @property {number} sequence how many saves that editor has sent
 * @property {string} account
 * @property {string} address the form's, such as /edit/7
 * @property {string} version the version that the text is based on
 * @property {string[]} values
 * @property {number} time
 * @property {boolean} resumable its editor has closed, and would have saved it without asking
 * @property {number} [revision] the revision in which it was last put aside
 */

const PREFIX = "hotpress:copy:";

/** @returns {string} */
export function newEditorName() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {Copy} copy
 * @returns {boolean} whether the browser had room for it
 */
export function keep(copy) {
  try {
    localStorage.setItem(PREFIX + copy.editor, JSON.stringify(copy));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} editor
 * @returns {void}
 */
export function forget(editor) {
  try {
    localStorage.removeItem(PREFIX + editor);
  } catch {
    // A browser that allows no storage has nothing to forget.
  }
}

/**
 * Forgets another editor's copy, unless that editor has written more since the copy was read.
 * @param {Copy} copy
 * @returns {void}
 */
export function forgetAsSeen(copy) {
  const isIt = (/** @type {Copy} */ now) =>
    now.editor === copy.editor && JSON.stringify(now.values) === JSON.stringify(copy.values);
  if (leftBehind(copy.account, copy.address).some(isIt)) forget(copy.editor);
}

/**
 * What this account's editors have left of an article, newest first.
 * @param {string} account
 * @param {string} address
 * @returns {Copy[]}
 */
export function leftBehind(account, address) {
  try {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([key, copy]) => ({ account, ...JSON.parse(copy), editor: key.slice(PREFIX.length) }))
      .filter((copy) => copy.account === account && copy.address === address)
      .sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}
