// An author's tabs, in Chromium or Firefox. Puppeteer drives them, because Playwright cannot drive a stock
// Firefox and turns Chromium's back/forward cache off.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import puppeteer from "puppeteer-core";
import { launchOptions, PASSWORD, until } from "./site.js";

/** @param {"chrome" | "firefox"} name */
export function launch(name) {
  if (name === "chrome") {
    const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    return puppeteer.launch(launchOptions(...sandbox));
  }
  const executablePath =
    process.env.FIREFOX ?? execFileSync("sh", ["-c", "command -v firefox-esr"]).toString().trim();
  const extraPrefsFirefox = { "network.dns.forceResolve": "127.0.0.1" };
  return puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
}

/** The same site with its scripts withheld. Puppeteer cannot drive a browser whose scripts are off. */
export async function withoutScripts(site) {
  const proxy = createServer((request, response) => {
    if (/\.js\b/.test(request.url))
      return response.writeHead(200, { "content-type": "text/javascript" }).end();
    const { method, headers } = request;
    const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    const onward = forward(site.url + request.url, { method, headers }, relay);
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  site.closeFirst(() => proxy.close().closeAllConnections());
  return { ...site, url: `http://127.0.0.1:${proxy.address().port}` };
}

/** A browser profile of its own, signed in. Returns its first tab. */
export async function device(t, browser, site, name = "admin") {
  const context = await browser.createBrowserContext();
  site.closeFirst(() => context.close());
  const tab = await Tab.in(context, site);
  await tab.signIn(name);
  t.after(() => tab.faults.length === 0 || Promise.reject(new Error(tab.faults.join("\n"))));
  return tab;
}

export class Tab {
  static async in(context, site, faults = []) {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => dialog.accept());
    return Object.assign(new Tab(), { context, site, page, faults });
  }

  async another(path) {
    const tab = await Tab.in(this.context, this.site, this.faults);
    await tab.open(path);
    return tab;
  }

  /** Does something that leaves the page, and waits until the next one has settled. */
  async leave(act) {
    await this.page.bringToFront();
    await this.page.evaluate(() => {
      document.documentElement.dataset.left = "";
      // An editor from the back/forward cache reloads itself, if its script has run.
      const willReload = (event) =>
        event.persisted && document.querySelector("form[data-state][autocomplete=off]");
      addEventListener("pageshow", (event) => {
        if (!willReload(event)) delete document.documentElement.dataset.left;
      });
    });
    await act();
    const isSettled = () =>
      document.readyState === "complete" && !("left" in document.documentElement.dataset);
    await until(() => this.page.evaluate(isSettled).catch(() => false));
  }

  go(script, ...values) {
    return this.leave(() => this.page.evaluate(script, ...values).catch(() => {}));
  }

  open(path) {
    return this.go((address) => location.assign(address), this.site.url + path);
  }

  back() {
    return this.go(() => history.back());
  }

  reload() {
    return this.go(() => location.reload());
  }

  async signIn(name = "admin") {
    await this.open("/login");
    await this.page.type("[name=name]", name);
    await this.page.type("[name=password]", PASSWORD);
    await this.leave(() => this.page.keyboard.press("Enter"));
  }

  /** Types at the end of a field. */
  async type(words, name = "body") {
    await this.page.bringToFront();
    await this.page.$eval(`[name=${name}]`, (field) => {
      field.focus();
      field.setSelectionRange(field.value.length, field.value.length);
    });
    await this.page.keyboard.type(words);
  }

  async saveByKeys() {
    await this.type("");
    await this.page.keyboard.down("Control");
    await this.page.keyboard.press("s");
    await this.page.keyboard.up("Control");
  }

  /** Clicks the visible link or button with this label. */
  async click(label) {
    await this.page.bringToFront();
    const found = await this.page.evaluateHandle(
      (label) =>
        [...document.querySelectorAll("a, button")].find(
          (one) => one.textContent.trim() === label && one.checkVisibility(),
        ),
      label,
    );
    await found.click();
  }

  follow(label) {
    return this.leave(() => this.click(label));
  }

  body() {
    return this.page.$eval("[name=body]", (field) => field.value);
  }

  status() {
    return this.page.$eval("output", (output) => output.textContent);
  }

  path() {
    return this.page.evaluate(() => location.pathname + location.search);
  }

  async shows(words) {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden notices must not count
    return (await this.page.evaluate(() => document.body.innerText)).includes(words);
  }

  awaits(words) {
    return until(() => this.shows(words).catch(() => false));
  }
}

export function pause(milliseconds) {
  return new Promise((done) => setTimeout(done, milliseconds));
}

/** Longer than the editor waits before it saves by itself. */
export const QUIET_MS = 2200;

/** What the server has, seen through a sign-in of its own. */
export async function observer(site) {
  let cookie = "";
  const send = async (path, form) => {
    const request = { redirect: "manual", headers: { cookie } };
    if (form) Object.assign(request, { method: "POST", body: new URLSearchParams(form) });
    return fetch(site.url + path, request);
  };
  site.hotpress("user", "add", "observer", "--role", "admin", "--password-stdin");
  const signedIn = await send("/login", { name: "observer", password: PASSWORD });
  cookie = signedIn.headers.getSetCookie()[0].split(";")[0];
  const page = async (path) => (await send(path)).text();
  const body = async (path) =>
    /<textarea name="body".*?>\n(.*?)<\/textarea>/s.exec(await page(path))?.[1];
  const revisionIds = async (id) =>
    [...(await page(`/edit/${id}/revisions`)).matchAll(/\?revision=(\d+)/g)].map(
      (found) => found[1],
    );
  return {
    send,
    revisionIds,
    text: (id = 1) => body(`/edit/${id}`),
    revisions: async (id = 1) =>
      Promise.all(
        (await revisionIds(id)).map((revision) => body(`/edit/${id}?revision=${revision}`)),
      ),
    count: async () => (await page("/admin/articles")).split('class="name"').length - 1,
    /** What readers get, or null. */
    async published(id = 1) {
      const response = await fetch(`${site.url}/article/${id}`);
      return response.ok
        ? /<div class="prose"><p>(.*?)<\/p>/s.exec(await response.text())[1]
        : null;
    },
  };
}
