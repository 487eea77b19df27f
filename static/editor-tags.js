// Offers the site's tags while one is typed.

const OFFERED = 8;
const SEPARATOR = /[,，、]/;

/**
 * @param {HTMLInputElement} input
 * @param {HTMLElement} shelf where the suggestions appear
 * @param {HTMLElement} known holds an option for each tag, the most used first
 * @returns {void}
 */
export function suggestTags(input, shelf, known) {
  const tags = [...known.querySelectorAll("option")].map((option) => option.value);
  const suggest = () => {
    const given = input.value.split(SEPARATOR).map((tag) => tag.trim());
    const has = (/** @type {string} */ tag) =>
      given.some((own) => own.toLowerCase() === tag.toLowerCase());
    const last = given.at(-1)?.toLowerCase() ?? "";
    const completions = tags.filter((tag) => !has(tag) && tag.toLowerCase().includes(last));
    // With nothing to complete, the last tag is taken as finished.
    const completing = completions.length > 0 && !tags.some((tag) => tag.toLowerCase() === last);
    const kept = (completing ? given.slice(0, -1) : given).filter(Boolean);
    const offers = completing ? completions : tags.filter((tag) => !has(tag));
    const buttons = offers.slice(0, OFFERED).map((tag) => {
      const button = Object.assign(document.createElement("button"), {
        type: "button",
        textContent: tag,
      });
      button.addEventListener("click", () => {
        input.value = `${[...kept, tag].join(", ")}, `;
        input.focus();
        input.dispatchEvent(new Event("input", { bubbles: true }));
      });
      return button;
    });
    shelf.replaceChildren(...buttons);
  };
  for (const event of ["input", "refill"]) input.addEventListener(event, suggest);
  suggest();
}
