// Makes reading smoother. Every page works without it.

const REFRESH_MS = 60_000;
const PATIENCE_MS = 30_000;
const BOARDS = ".sidebar, .narrow > .ranking";
const NAME_KEY = "hotpress:name";

/** Requests go one at a time, so that each has the cookie that the one before it got. */
let requests = Promise.resolve();

/** The server answered, and said no. */
class Refusal extends Error {}

/**
 * @param {Response} response
 * @returns {Promise<Document>}
 */
async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * Sends a form as the browser would, but asks for the bare answer. It takes no second press meanwhile.
 * @param {HTMLFormElement} form
 * @param {(answer: Document, address: URL) => void} show
 * @param {(notice: HTMLElement) => void} complain
 * @returns {void}
 */
function send(form, show, complain) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const body = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form)]));
  requests = requests.then(async () => {
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const response = await fetch(form.action, {
        method: "POST",
        body,
        signal,
        headers: { "X-Fragment": "1" },
      });
      // A proxy in between answers with a page of its own.
      if (response.headers.has("X-Reason")) throw new Refusal(await response.text());
      if (!response.ok) throw new Error(response.statusText);
      show(await parse(response), new URL(response.url));
    } catch (error) {
      const offline = document.forms.namedItem("respond")?.dataset.offline;
      const reason = error instanceof Refusal ? error.message : offline;
      const notice = { className: "notice bad", role: "alert", textContent: reason };
      complain(Object.assign(document.createElement("p"), notice));
    }
    form.ariaBusy = null;
  });
}

/**
 * Replaces an element of the page with its namesake in an answer.
 * @param {string} id
 * @param {Document} answer
 * @returns {void}
 */
function swap(id, answer) {
  const fresh = answer.getElementById(id);
  if (!fresh) throw new Error(`the answer has no #${id}`);
  document.getElementById(id)?.replaceWith(fresh);
}

/**
 * @param {HTMLFormElement} form
 * @returns {void}
 */
function react(form) {
  const button = `#reactions .${form.querySelector("button")?.className}`;
  send(
    form,
    (answer) => {
      swap("reactions", answer);
      /** @type {HTMLElement | null} */ (document.querySelector(button))?.focus();
    },
    (notice) => {
      document.querySelector("#reactions .bad")?.remove();
      document.getElementById("reactions")?.append(notice);
    },
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {void}
 */
function comment(form) {
  const body = field(form, "body");
  // Whatever was typed meanwhile would go with the form.
  body.readOnly = true;
  send(
    form,
    (answer, address) => {
      swap("comments", answer);
      history.replaceState(null, "");
      document.querySelector("#reactions .notice")?.remove();
      const id = address.searchParams.get("new");
      const shown = document.querySelector(id ? `#comment-${id}` : "#respond .notice");
      shown?.setAttribute("tabindex", "-1");
      /** @type {HTMLElement | null} */ (shown)?.focus();
      recallName(field(form, "name").value);
    },
    (notice) => {
      body.readOnly = false;
      form.querySelector(".notice")?.remove();
      form.prepend(notice);
      notice.scrollIntoView({ block: "nearest" });
    },
  );
}

/**
 * Moves the form under the comment that is answered, or back to the end.
 * @param {HTMLElement} link
 * @param {HTMLFormElement} form
 * @returns {void}
 */
function reply(link, form) {
  const answered = link.closest(".comment");
  const banner = /** @type {HTMLElement} */ (form.querySelector(".replying"));
  banner.hidden = !answered;
  banner.querySelector("b")?.replaceChildren(answered?.querySelector("b")?.textContent ?? "");
  field(form, "parent").value = link.dataset.reply ?? "";
  history.replaceState({ reply: link.dataset.reply }, "");
  (answered?.parentElement ?? document.getElementById("comments"))?.append(form);
  field(form, "body").focus();
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 * @returns {HTMLInputElement}
 */
function field(form, name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/**
 * @param {string} [name] the one to remember from now on
 * @returns {void}
 */
function recallName(name) {
  const form = document.forms.namedItem("respond");
  try {
    if (name) localStorage.setItem(NAME_KEY, name);
    if (form) field(form, "name").value ||= localStorage.getItem(NAME_KEY) ?? "";
  } catch {
    // This browser allows no storage.
  }
}

/**
 * Brings the page's counts, boards, buttons and comments up to date, all from one answer that is no click.
 * @returns {Promise<void>}
 */
async function refresh() {
  const article = document.querySelector("#reactions form")?.getAttribute("action")?.split("/")[2];
  const sidebar = document.querySelector(BOARDS);
  if (document.hidden || !(article || sidebar)) return;
  const address = article ? `/comments/${article}?live=true` : location.href;
  const response = await fetch(address, { cache: "no-store" }).catch(() => null);
  if (!response?.ok) return;
  const answer = await parse(response);
  if (article) {
    swap("reactions", answer);
    const heading = (/** @type {Document} */ page) =>
      page.getElementById("comments-heading")?.textContent;
    const form = document.forms.namedItem("respond");
    if (form && !field(form, "body").value && heading(answer) !== heading(document))
      swap("comments", answer);
    recallName();
  }
  sidebar?.replaceChildren(...(answer.querySelector(BOARDS)?.childNodes ?? []));
  for (const fresh of answer.querySelectorAll(".clicks")) {
    document
      .querySelector(`.clicks[data-of="${fresh.getAttribute("data-of")}"]`)
      ?.replaceWith(fresh);
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const handle = form.closest("#reactions") ? react : form.matches("#respond") ? comment : null;
  if (!handle) return;
  event.preventDefault();
  handle(form);
});

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("[data-reply]");
  const form = document.forms.namedItem("respond");
  if (!(link instanceof HTMLElement) || !form) return;
  event.preventDefault();
  reply(link, form);
});

// Back shows the page as it was, from the browser's memory or its cache.
addEventListener("pageshow", (event) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (event.persisted || arrival?.type === "back_forward")
    requests = requests.then(refresh).catch(() => {});
});

const boards = document.querySelector(".sidebar");
if (boards) {
  const refreshUnlessInUse = () => boards.matches(":hover, :focus-within") || refresh();
  setInterval(refreshUnlessInUse, REFRESH_MS);
  document.addEventListener("visibilitychange", refreshUnlessInUse);
}
recallName();

// After Back or a reload the browser refills the text, but not whom it answers.
if (history.state?.reply) {
  /** @type {HTMLElement | null} */ (
    document.querySelector(`[data-reply="${history.state.reply}"]`)
  )?.click();
}
