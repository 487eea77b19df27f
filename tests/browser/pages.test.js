// Every page, in both languages, light and dark, on a phone and on a desktop.
// With HOTPRESS_SCREENSHOTS naming a folder, it also leaves a picture of each there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { post, startSite, until } from "./site.js";

const TEXT = `Text with a [link](/tags), \`code\`, $e^{i\\pi}$ and a note.[^1]

## 清单

- [x] done
- [ ] **提示：**先备份

> [!NOTE]
> A note.

## Code

\`\`\`rust
// A line that is much too long for the narrow screen of a phone, and has to scroll sideways.
struct Board; fn rank() -> (u8, &'static str) { (7, "hot") }
\`\`\`

## Table

| Board | Length |
|---|--:|
| Hot | 7 |

[^1]: The note.`;

const PUBLIC =
  "/ /article/1 /page/about /tag/rust /tags /archive /hot /search?q=text /bookmarks /comments/1?reply=1 /login /nowhere";
const STAFF = `/create /edit/1 /edit/1?revision=1 /edit/1/revisions /article/4 /admin/articles /admin/comments /admin/rankings /admin/rankings/1
  /admin/trending?trending.like=0 /admin/users /admin/settings /admin/account /admin/import`;

async function audit(page, path, name) {
  await page.goto(path, { waitUntil: "networkidle" });
  await page.evaluate(axe.source);
  await page
    .locator("main details")
    .evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
  for (const [width, colorScheme] of [
    [375, "dark"],
    [1280, "light"],
    [1280, "dark"],
    [375, "light"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => axe.run());
    const found = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
    assert.deepEqual(found, [], `${path} ${width} ${colorScheme}`);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      width,
      `${path} is too wide`,
    );
    const folder = process.env.HOTPRESS_SCREENSHOTS;
    const file = `${name}${path.replace(/\W+/g, "-").slice(0, 30)}-${width}-${colorScheme}.png`;
    if (folder) await page.screenshot({ path: join(folder, file), fullPage: true });
  }
}

for (const language of ["en", "zh-CN"]) {
  test(`axe-core finds nothing on any page in ${language}`, async (t) => {
    const fresh = await startSite(t, { admin: false });
    await audit(
      await fresh.visitor({ locale: language }),
      fresh.setupLink.replace(fresh.url, ""),
      language,
    );

    const site = await startSite(t);
    const [admin, reader] = [await site.admin(), await site.visitor()];
    await post(admin, "/admin/settings", {
      language,
      description: "Notes 笔记",
      footer: "[Licence](/)",
    });
    await post(admin, "/create", { title: "Redis 文章热榜", body: "Old text", tags: "Rust, 热榜" });
    await post(admin, "/edit/1", { title: "Redis 文章热榜", body: TEXT, tags: "Rust, 热榜" });
    await post(admin, "/create", { title: "Another", body: "More text.", tags: "Rust" });
    await post(admin, "/create", { title: "About", body: "A page.", kind: "page" });
    await post(admin, "/create", { title: "Later", body: "Soon.", publish_at: "2999-01-01" });
    await post(admin, "/admin/rankings/2/boost", { points: "50", until: "2999-01-01" });
    await post(reader, "/article/1/bookmark");
    await post(reader, "/article/1/comments", {
      name: "A reader",
      body: "See https://example.org",
    });
    await post(reader, "/article/1/comments", { name: "A reader", body: "Still waiting" });
    await post(admin, "/admin/comments", { action: "approve", id: "1" });
    await post(admin, "/article/1/comments", { body: "Thanks", parent: "1" });
    await until(async () =>
      (await (await reader.request.get("/search?q=text")).text()).includes("<mark>"),
    );

    for (const path of PUBLIC.split(/\s+/)) await audit(reader, path, language);
    for (const path of STAFF.split(/\s+/)) await audit(admin, path, language);
  });
}
