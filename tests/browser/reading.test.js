import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { AGENT, launchOptions, PASSWORD, post, SAMPLES, startSite, until } from "./site.js";

test("the owner sets the site up from the printed link, with what the browser suggests", async (t) => {
  const site = await startSite(t, { admin: false });
  const page = await site.visitor({ locale: "zh-CN", timezoneId: "Asia/Shanghai" });
  await page.goto(site.setupLink);
  await page.getByLabel("用户名").fill("owner");
  await page.getByLabel("密码").fill(PASSWORD);
  await page.getByRole("button", { name: "开始写作" }).click();
  await page.waitForURL("/create");
  const settings = ["url", "timezone", "language"].map((key) =>
    site.hotpress("settings", key).trim(),
  );
  assert.deepEqual(settings, [site.url, "Asia/Shanghai", "zh-CN"]);
});

test("signing in and publishing work over plain HTTP by a LAN name", async (t) => {
  const site = await startSite(t);
  const page = await site.admin({ baseURL: site.url.replace("127.0.0.1", "nas.test") });
  await page.goto("/create");
  await page.fill("[name=title]", "From the sofa");
  await page.getByRole("button", { name: "Publish" }).click();
  await page.waitForURL(/nas\.test.*from-the-sofa/);
});

test("real posts are written at /create and read on a phone", {
  skip: !SAMPLES && "there is no folder of samples",
}, async (t) => {
  const site = await startSite(t);
  const author = await site.admin({ javaScriptEnabled: false });
  const reader = await site.visitor({ viewport: { width: 375, height: 700 } });
  const posts = readFileSync(join(SAMPLES, "markdown.facts.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map(JSON.parse);
  for (const { file, title } of posts) {
    await author.goto("/create");
    await author.fill("[name=title]", title || "Untitled");
    const body = readFileSync(join(SAMPLES, file), "utf8").replace(
      /^(---|\+\+\+)\r?\n.*?\n\1/s,
      "",
    );
    await author
      .locator("[name=body]")
      .evaluate((field, text) => Object.assign(field, { value: text }), body);
    await author.getByRole("button", { name: "Publish" }).click();
    await author.waitForURL(/article/);
    await reader.goto(author.url());
    assert.equal(await reader.innerText("h1 >> nth=0"), (title || "Untitled").trim());
    assert.equal(await reader.evaluate(() => document.documentElement.scrollWidth), 375, file);
  }
  await reader.goto("/");
  assert.deepEqual(
    await reader.locator(".entry .clicks").allInnerTexts(),
    Array(10).fill("1 click"),
  );
});

test("a prefetch is no click, and opening the link afterwards is one", async (t) => {
  const site = await startSite(t);
  const admin = await site.admin();
  await post(admin, "/create", { title: "Guessed at" });
  const prefetches = async () => {
    await admin.goto("/admin/rankings/1");
    return admin.innerText("#uncounted tr:has-text('prefetch') .number");
  };
  // Another site links here, and opens the link when it is told to.
  let open;
  const told = new Promise((done) => {
    open = done;
  });
  const link = `${site.url}/article/1`;
  const other = createServer(async (request, response) => {
    if (request.url === "/wait") await told;
    response.setHeader("Content-Type", "text/html");
    response.end(`<script type="speculationrules">{"prefetch": [{"urls": ["${link}"]}]}</script>
      <script>fetch("/wait").then(() => location.assign("${link}"))</script>`);
  }).listen(0, "127.0.0.1");
  await once(other, "listening");

  // A browser that is being driven does not prefetch, so this one runs by itself.
  const profile = mkdtempSync(join(tmpdir(), "chromium-"));
  const { executablePath, args } = launchOptions(
    "--headless",
    "--disable-background-networking",
    `--user-data-dir=${profile}`,
  );
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const browser = spawn(
    executablePath,
    [...args, ...sandbox, "--remote-debugging-port=0", `http://127.0.0.1:${other.address().port}/`],
    { stdio: "ignore", detached: true },
  );
  try {
    await until(async () => (await prefetches()) === "1");
    assert.equal((await site.article(1)).clicks, 0);
    open();
    await until(async () => (await site.article(1)).clicks === 1);
  } finally {
    // The whole group, or its helpers would go on writing to the profile while it is removed.
    process.kill(-browser.pid, "SIGKILL");
    await once(browser, "exit");
    other.close().closeAllConnections();
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  }
});

test("an article takes three requests and under 30 KB besides its text", async (t) => {
  const site = await startSite(t);
  await post(await site.admin(), "/create", { title: "Light", body: "$x$\n```rs\nlet a;\n```" });
  const page = await site.visitor();
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto("/article/1", { waitUntil: "networkidle" });
  const sizes = await Promise.all(
    responses.map(async (response) => gzipSync(await response.body()).length),
  );
  t.diagnostic(`gzipped bytes: ${sizes}`);
  assert.equal(sizes.length, 3);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 30_000);
});

test("an open index refreshes its boards by itself, and adds no click", async (t) => {
  const site = await startSite(t);
  await post(await site.admin(), "/create", { title: "Rising" });
  const page = await site.visitor();
  await page.clock.install();
  await page.goto("/");
  await fetch(`${site.url}/article/1`, { headers: { "User-Agent": AGENT } });
  await until(async () => {
    await page.clock.fastForward(60_000);
    return (await page.locator("#hot li, #trending li").count()) === 2;
  });
  assert.equal((await site.article(1)).clicks, 1);
  assert.equal(await page.innerText(".entry .clicks"), "1 click");
});

test("wide tables and formulas scroll in place on a phone, and black shows in the dark", async (t) => {
  const site = await startSite(t);
  const formula = `$${"a_1 + ".repeat(30)}b$`;
  const body = `| 代码 | 说明 |\n|-|-|\n| \`${"very_long_name_".repeat(6)}\` | 这是一句比较长的中文说明文字 |\n
Inline ${formula} here, $\\color{black} x$.\n\n![A diagram](/media/diagram.png)`;
  await post(await site.admin(), "/create", { title: "Wide", body });
  const page = await site.visitor({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  await page.goto("/article/1");
  const style = (selector, name) =>
    page
      .locator(selector)
      .last()
      .evaluate((one, name) => getComputedStyle(one)[name], name);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  assert.ok((await page.locator("td").last().boundingBox()).width > 150);
  assert.equal(await style("mi", "color"), await style("body", "color"));
  assert.equal(await style(".prose img", "backgroundColor"), "rgb(244, 241, 236)");
});

test("a sound in the media folder plays, and the owner's stylesheet can load a font", async (t) => {
  const site = await startSite(t);
  // A second of silence: 8,000 samples of one byte.
  const head =
    "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  writeFileSync(
    join(site.folder, "data/media/quiet.wav"),
    Buffer.concat([Buffer.from(head, "hex"), Buffer.alloc(8000, 128)]),
  );
  const page = await site.visitor();
  await page.goto("/media/quiet.wav");
  await until(
    async () => (await page.evaluate(() => document.querySelector("video, audio").duration)) === 1,
  );

  const asked = [];
  await page.route("https://fonts.example/**", (route) => {
    asked.push(new URL(route.request().url()).pathname);
    return route.fulfill({
      contentType: "text/css",
      body: "@font-face { font-family: Own; src: url(/own.woff2) }",
    });
  });
  const stylesheet =
    'body { font-family: Own }\n@import url("https://fonts.example/css?wght@400;700");';
  await post(await site.admin(), "/admin/settings", { stylesheet });
  await page.goto("/");
  await until(() => asked.join() === "/css,/own.woff2");
});
