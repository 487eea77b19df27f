// The states of the editor's text, and every way from one to another. Nothing here touches the page.
//
// Only `typed` sends anything by itself, and a text gets there only by the author's typing or saving.

/**
 * @typedef {"saved" | "shown" | "typed" | "sending" | "held"} State
 * - saved: the server has this text.
 * - shown: it was recovered or came back, and the author has not touched it yet.
 * - typed: the author has changed it, and a pause will send it.
 * - sending: it is on its way.
 * - held: saving it would replace a text that it is not based on, so typing does not send it.
 *
 * @typedef {"type" | "save" | "send" | "accept" | "fail" | "show" | "hold" | "discard" | "submit"} Change
 * - type: the author changes a field.
 * - save: they press Ctrl+S or "Keep for later", which also chooses to replace a newer version.
 * - send, accept, fail: an autosave starts, and ends one way or the other.
 * - show: a copy is recovered. discard: the author turns it down.
 * - hold: there is a conflict, or the author loads another text.
 * - submit: the server has accepted Save draft, Publish or Update.
 */

/** @type {Record<State, Partial<Record<Change, State>>>} */
const NEXT = {
  saved: { type: "typed", show: "shown", hold: "held" },
  shown: { type: "typed", save: "typed", hold: "held", discard: "saved", submit: "saved" },
  typed: { send: "sending", hold: "held", submit: "saved" },
  sending: { type: "typed", accept: "saved", fail: "typed", hold: "held" },
  held: { save: "typed", submit: "saved" },
};

/**
 * @param {State} state
 * @param {Change} change
 * @returns {State} a change that is not listed leaves the state as it is
 */
export function next(state, change) {
  return NEXT[state][change] ?? state;
}
