// Small conveniences on the staff's pages. Every page works without them.

import { upload } from "./server.js";

/**
 * Puts a button beside a field for an image's address, which fills it by uploading a file.
 * @param {HTMLInputElement} input
 * @returns {void}
 */
function offerUpload(input) {
  const picker = Object.assign(document.createElement("input"), {
    type: "file",
    accept: "image/*",
  });
  const button = Object.assign(document.createElement("button"), { type: "button" });
  const row = Object.assign(document.createElement("span"), { className: "row" });
  button.textContent = input.dataset.upload ?? "";
  input.replaceWith(row);
  row.append(input, button);
  button.addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (!file) return;
    await upload(file, (address) => {
      input.value = address;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }).catch((error) => alert(error.message));
  });
}

for (const input of document.querySelectorAll("input")) {
  if (input.dataset.upload) offerUpload(input);
  if (input.matches("[data-suggest] [name=url]")) input.value = location.origin;
  if (input.matches("[data-suggest] [name=timezone]")) {
    input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  if (input.matches("[data-tick-all]")) {
    input.parentElement?.removeAttribute("hidden");
    input.addEventListener("change", () => {
      for (const box of input.form?.querySelectorAll("input") ?? []) box.checked = input.checked;
    });
  }
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.closest("[data-confirm]")?.getAttribute("data-confirm");
  if (question && !confirm(question)) event.preventDefault();
});
