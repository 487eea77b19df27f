// Talking to the server from the staff's pages.

/** The server answered, and said no. The message is its reason, in the site's language. */
export class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {number} status
   * @param {number} [version] after a conflict, the article's newest
   */
  constructor(reason, status, version) {
    super(reason);
    this.status = status;
    this.version = version;
  }
}

/**
 * @param {string} address
 * @param {BodyInit} body
 * @returns {Promise<Response>}
 */
export async function post(address, body) {
  const patience = body instanceof File ? 600_000 : 60_000;
  const signal = AbortSignal.timeout(patience);
  const response = await fetch(address, {
    method: "POST",
    body,
    signal,
    headers: { "X-Fragment": "1" },
  });
  if (response.ok) return response;
  if (response.status === 409 && response.headers.get("Content-Type") === "application/json") {
    const { error, version } = await response.json();
    throw new Refusal(error, response.status, version);
  }
  // A proxy in between answers with a page of its own.
  const ours = response.headers.has("X-Reason");
  const reason = ours ? await response.text() : `${response.status} ${response.statusText}`;
  throw new Refusal(reason, response.status);
}

/** Uploads go one at a time, in order. @type {Promise<unknown>} */
let queue = Promise.resolve();
let failures = 0;

/**
 * @param {File} file
 * @param {(address: string) => unknown} place puts the image's address into the form
 * @returns {Promise<unknown>}
 */
export function upload(file, place) {
  const done = queue.then(async () => place((await (await post("/upload", file)).json()).url));
  queue = done.catch(() => failures++);
  return done;
}

/** @returns {Promise<boolean>} once no upload is under way, whether all that were have succeeded */
export async function uploadsDone() {
  const before = failures;
  for (let awaited; awaited !== queue; ) {
    awaited = queue;
    await awaited;
  }
  return failures === before;
}
