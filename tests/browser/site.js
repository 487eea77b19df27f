// The real binary and a real Chromium, on the set-up that scripts/test names.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

export const PASSWORD = "correct horse";
const BINARY = resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/hotpress");
// Headless Chromium says that it is, and would be taken for a bot.
export const AGENT =
  "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36";

const samples = resolve(process.env.HOTPRESS_SAMPLES ?? "../shared/samples");
export const SAMPLES = existsSync(samples) ? samples : null;

export function launchOptions(...args) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  // No name resolves but our own, so the sample posts' images and players are never fetched.
  const rules = "--host-resolver-rules=MAP nas.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return { executablePath, args: [rules, `--user-agent=${AGENT}`, "--no-proxy-server", ...args] };
}

let browser;
before(async () => {
  browser = await chromium.launch(launchOptions());
});
after(() => browser.close());

function stores() {
  const server = process.env.HOTPRESS_TEST_MYSQL;
  if (!server) return {};
  const { port, password } = new URL(server);
  const name = `browser_${Math.random().toString(36).slice(2)}`;
  const client = [
    "--no-defaults",
    "-h127.0.0.1",
    `-P${port}`,
    "-uhotpress",
    "-e",
    `CREATE DATABASE ${name}`,
  ];
  execFileSync("mysql", client, { env: { ...process.env, MYSQL_PWD: password } });
  return { DATABASE_URL: `${server}/${name}`, REDIS_URL: process.env.HOTPRESS_TEST_REDIS };
}

/** Starts a blog for one test. At its end no page may have thrown an error or broken the CSP. */
export async function startSite(t, { admin = true } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "hotpress-"));
  const options = { cwd: folder, env: { ...stores(), TZ: "UTC", HOTPRESS_LISTEN: "127.0.0.1:0" } };
  const hotpress = (...args) =>
    execFileSync(BINARY, args, { ...options, input: PASSWORD }).toString();
  if (admin) hotpress("user", "add", "admin", "--role", "admin", "--password-stdin");
  const server = spawn(BINARY, [], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const printedAddress = async () => (await lines.next()).value.split(" ").at(-1);
  const url = await printedAddress();
  await lines.next();
  const faults = [];
  const contexts = [];
  const closers = [];
  t.after(async () => {
    await Promise.all([
      ...contexts.map((context) => context.close()),
      ...closers.map((close) => close()),
    ]);
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
    assert.deepEqual(faults, []);
  });

  const site = {
    url,
    hotpress,
    folder,
    closeFirst: (close) => closers.push(close),
    setupLink: admin ? null : await printedAddress(),
    async visitor(settings = {}) {
      const context = await browser.newContext({ baseURL: url, ...settings });
      contexts.push(context);
      context.setDefaultTimeout(15_000);
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on(
        "console",
        (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()),
      );
      return context.newPage();
    },
    async admin(settings) {
      const page = await site.visitor(settings);
      await page.goto("/login");
      await signIn(page);
      await page.waitForURL(/admin/);
      return page;
    },
    async article(id) {
      return (await (await fetch(`${url}/api/articles/${id}`)).json()).data;
    },
  };
  return site;
}

export async function signIn(page) {
  await page.fill("[name=name]", "admin");
  await page.fill("[name=password]", PASSWORD);
  await page.press("[name=password]", "Enter");
}

/** Posts a form without leaving the page. */
export async function post(page, path, form = {}) {
  const response = await page.request.post(path, { form, maxRedirects: 0 });
  assert.equal(response.status(), 303, await response.text());
  await page.context().clearCookies({ name: "hotpress_return" });
}

export async function until(holds) {
  for (const deadline = Date.now() + 15_000; !(await holds()); ) {
    assert.ok(Date.now() < deadline, `never came true: ${holds}`);
    await new Promise((done) => setTimeout(done, 50));
  }
}
