import assert from "node:assert/strict";
import { test } from "node:test";
import { post, signIn, startSite, until } from "./site.js";
import { QUIET_MS } from "./tabs.js";

const BODY = "[name=body]";

async function openEditor(t) {
  const site = await startSite(t);
  const page = await site.admin();
  await page.goto("/create");
  return { site, page };
}

async function saved(page, text) {
  await page.fill(BODY, text);
  await page.getByText("Draft saved").waitFor();
}

async function publish(page, button = "Publish") {
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.waitForURL(/article/);
  return page.innerText(".article .prose");
}

test("the preview, the shortcuts and the tag suggestions", async (t) => {
  const { page } = await openEditor(t);
  await post(page, "/create", { title: "Earlier", tags: "Redis, Rust, 热榜" });
  await page.reload();
  await page.fill("[name=title]", "Quick");
  await page.fill(BODY, "$x^2$ 提示");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.press("Control+b");
  await page.locator("#preview:has(msup) strong", { hasText: "提示" }).waitFor();
  await page.keyboard.press("Control+z");
  assert.equal(await page.inputValue(BODY), "$x^2$ 提示");

  await page.fill("[name=tags]", "new, ru");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.inputValue("[name=tags]"), "new, Rust, ");
  await page.keyboard.press("Control+Enter");
  await page.waitForURL("/article/2/quick");
  await page.goto("/create");
  assert.equal(await page.inputValue(BODY), "");
});

test("images come in by picker, paste and drop", async (t) => {
  const { page } = await openEditor(t);
  await page.fill("[name=title]", "Pictures");
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: 600, height: 40 } });
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Image" }).click(),
  ]);
  await chooser.setFiles({ name: "picked.png", mimeType: "image/png", buffer });
  await page.locator(BODY).evaluate(
    (body, bytes) => {
      const holding = (name) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
        return transfer;
      };
      body.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData: holding("pasted.png"), bubbles: true }),
      );
      body.dispatchEvent(
        new DragEvent("drop", { dataTransfer: holding("dropped.png"), bubbles: true }),
      );
    },
    [...buffer],
  );
  await until(async () => (await page.inputValue(BODY)).match(/\/media\//g)?.length === 3);
  await publish(page);
  const shown = () =>
    page
      .locator(".prose img")
      .evaluateAll((all) => all.map((image) => image.naturalWidth && image.alt).join());
  await until(async () => (await shown()) === "picked,pasted,dropped");
});

test("a draft saves itself, and survives a dead connection and a closed tab", async (t) => {
  const { site, page } = await openEditor(t);
  await saved(page, "Online");
  assert.match(page.url(), /\/edit\/1$/);
  const context = page.context();
  await context.setOffline(true);
  await page.fill("[name=title]", "On a train");
  await page.fill(BODY, "Online, then offline");
  await page.getByText("kept in this browser").waitFor();
  await page.getByRole("button", { name: "Publish" }).click();
  await page.getByText("cannot be reached").waitFor();
  await page.close();

  await context.setOffline(false);
  const again = await context.newPage();
  await again.goto("/edit/1");
  await again.getByText("was recovered").waitFor();
  const elsewhere = await site.admin();
  await again.waitForTimeout(QUIET_MS);
  await elsewhere.goto("/edit/1");
  assert.equal(await elsewhere.inputValue(BODY), "Online");
  assert.equal(await publish(again), "Online, then offline");
});

for (const javaScriptEnabled of [true, false]) {
  test(`text survives an expired sign-in, JavaScript ${javaScriptEnabled ? "on" : "off"}`, async (t) => {
    const site = await startSite(t);
    const page = await site.admin({ javaScriptEnabled });
    await page.goto("/create");
    site.hotpress("user", "password", "admin", "--password-stdin");
    await page.fill("[name=title]", "Late");
    await page.fill(BODY, "Hours of work");
    await page.getByRole("button", { name: "Publish" }).click();
    await page.locator("[name=password]").waitFor();
    assert.equal(await page.inputValue(BODY), "Hours of work");
    await signIn(page);
    await page.waitForURL("/article/1/late");
    assert.equal(await page.innerText(".article .prose"), "Hours of work");
  });
}

test("with an old draft in one browser and a newer one saved, the newer shows and the older is offered", async (t) => {
  const { site, page: laptop } = await openEditor(t);
  await laptop.fill("[name=title]", "Shared");
  await saved(laptop, "First");
  await laptop.context().setOffline(true);
  await laptop.fill(BODY, "Older");
  const desk = await site.admin();
  await desk.goto("/edit/1");
  await saved(desk, "Newer");

  await laptop.context().setOffline(false);
  await laptop.getByText("A newer version was saved").waitFor();
  await laptop.reload();
  assert.equal(await laptop.inputValue(BODY), "Newer");
  await laptop.getByRole("button", { name: "Load that text" }).click();
  assert.equal(await publish(laptop), "Older");

  await desk.fill(BODY, "Stale");
  await Promise.all([
    desk.waitForEvent("load"),
    desk.getByRole("button", { name: "Save draft" }).click(),
  ]);
  await desk.getByText("A newer version was saved").waitFor();
  assert.equal(await desk.inputValue(BODY), "Stale");
  assert.equal(await publish(desk, "Update"), "Stale");
});

test("two new articles written offline are both kept", async (t) => {
  const { page } = await openEditor(t);
  const other = await page.context().newPage();
  await other.goto("/create");
  await page.context().setOffline(true);
  await page.fill(BODY, "One");
  await other.fill(BODY, "Two");
  await other.close();
  await page.goto("about:blank");
  await page.context().setOffline(false);
  // The editor that was left last comes back first.
  for (const text of ["One", "Two"]) {
    await page.goto("/create");
    assert.equal(await page.inputValue(BODY), text);
    await page.keyboard.press("Control+s");
    await page.getByText("Draft saved").waitFor();
  }
});

test("an autosave whose answer is lost makes no second draft and no conflict", async (t) => {
  const { page } = await openEditor(t);
  await page.route("**/autosave", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.fill(BODY, "Sent");
  await page.getByText("kept in this browser").waitFor();
  await saved(page, "Sent again");
  assert.match(page.url(), /\/edit\/1$/);
});

test("a Publish whose answer is lost makes one article, even after a reload", async (t) => {
  const { page } = await openEditor(t);
  await page.route("**/create", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.route("**/autosave", (route) => route.abort());
  await page.fill("[name=title]", "Once");
  await page.fill(BODY, "Sent");
  await page.getByRole("button", { name: "Publish" }).click();
  await page.getByText("cannot be reached").waitFor();
  await page.reload();
  await publish(page);
  assert.match(page.url(), /\/article\/1\/once$/);
});

/** Holds the next upload back until the function that it returns is called. */
async function slowUpload(page, buffer) {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  await page.route("**/upload", (route) => promise.then(() => route.continue()), { times: 1 });
  await page.setInputFiles("[type=file]", { name: "shot.png", mimeType: "image/png", buffer });
  await page.getByText("Uploading").waitFor();
  return resolve;
}

test("an upload keeps its place and Undo, a refused one the selection, and Publish waits", async (t) => {
  const { page } = await openEditor(t);
  const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 60, height: 40 } });
  await page.fill("[name=title]", "Patient");
  await page.fill(BODY, "Chosen");
  await page.keyboard.press("Control+a");
  const refusal = page.waitForEvent("dialog");
  (await slowUpload(page, Buffer.from("no image")))();
  await (await refusal).accept();
  assert.equal(await page.inputValue(BODY), "Chosen");

  const arrive = await slowUpload(page, picture);
  await page.press(BODY, "Control+Home");
  await page.keyboard.type("Well ");
  arrive();
  await until(async () => /^Well Chosen\n\n!\[shot\]\(\/media/.test(await page.inputValue(BODY)));
  await page.keyboard.press("Control+z");
  assert.equal(await page.inputValue(BODY), "Well Chosen");

  const arriveLate = await slowUpload(page, picture);
  await page.getByRole("button", { name: "Publish" }).click();
  await page.waitForTimeout(500);
  arriveLate();
  await page.waitForURL(/article/);
  assert.match(await page.getAttribute(".prose img", "src"), /^\/media\//);
});

test("bold and italic go on and off together", async (t) => {
  const { page } = await openEditor(t);
  await page.fill(BODY, "both");
  await page.keyboard.press("Control+a");
  const seen = [];
  for (const key of "bibi") {
    await page.keyboard.press(`Control+${key}`);
    seen.push(await page.inputValue(BODY));
  }
  assert.deepEqual(seen, ["**both**", "***both***", "*both*", "both"]);
});

test("the date is in view, needs no seconds, and schedules only while it is still to come", async (t) => {
  const site = await startSite(t);
  const page = await site.admin();
  await page.clock.install();
  await page.goto("/create");
  assert.ok(await page.isVisible("[name=kind]"));
  await page.fill("[name=publish_at]", new Date(Date.now() + 180_000).toISOString().slice(0, 16));
  await page.getByRole("button", { name: "Schedule" }).waitFor();
  await page.clock.fastForward(240_000);
  await page.getByRole("button", { name: "Publish" }).waitFor();
});

test("a new draft gets its links, and one that is binned or purged is not lost", async (t) => {
  const { page } = await openEditor(t);
  await page.fill("[name=title]", "Doomed");
  await saved(page, "First");
  assert.equal(
    await page.getByRole("link", { name: "Revisions" }).getAttribute("href"),
    "/edit/1/revisions",
  );
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByText("Moved to the bin.").waitFor();
  await page.goto("/edit/1");
  await page.getByRole("button", { name: "Restore" }).click();
  await page.getByText("Restored from the bin.").waitFor();

  for (const action of ["delete", "purge"]) await post(page, `/article/1/${action}`);
  await page.fill(BODY, "First, and more");
  await page.getByText("deleted for good").waitFor();
  assert.equal(await publish(page), "First, and more");
  assert.match(page.url(), /\/article\/2\/doomed$/);
});
