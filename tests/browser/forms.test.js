// Readers' and admins' forms under a double click, a lost answer, Back, a stale tab and a refusal.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { PASSWORD, post, signIn, startSite, until } from "./site.js";

/** A proxy whose answers to forms come late. `lose` makes it answer the next with its own error page. */
async function slowProxy(t, site) {
  const proxy = { lose: false, forms: 0 };
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    proxy.forms += method === "POST";
    const onward = request(site.url + url, { method, headers }, (answer) => {
      if (method === "POST" && proxy.lose) {
        proxy.lose = false;
        answer.resume();
        return outgoing.writeHead(502, { "Content-Type": "text/html" }).end("<h1>Bad Gateway</h1>");
      }
      const pass = () => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      setTimeout(pass, method === "POST" ? 500 : 0);
    });
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}

/** Presses two buttons, or one twice, the second before the first is answered. */
async function pressBoth(page, first, second = first) {
  const places = [];
  for (const name of [first, second]) {
    const button = page.getByRole("button", { name }).last();
    await button.scrollIntoViewIfNeeded();
    places.push(await button.boundingBox());
  }
  for (const { x, y } of places) {
    await page.mouse.click(x + 10, y + 10);
    await new Promise((done) => setTimeout(done, 200));
  }
  await new Promise((done) => setTimeout(done, 1500));
}

async function withArticle(t, javaScriptEnabled) {
  const site = await startSite(t);
  site.hotpress("settings", "moderation", "none");
  const proxy = await slowProxy(t, site);
  const admin = await site.admin({ javaScriptEnabled, baseURL: proxy.url });
  await post(admin, "/create", { title: "Talked about", body: "Text." });
  const reader = async () => {
    const page = await site.visitor({ javaScriptEnabled, baseURL: proxy.url });
    await page.goto("/article/1");
    return page;
  };
  return { site, proxy, admin, reader };
}

async function fillComment(page, body, name = "A reader") {
  await page.getByLabel("Your comment").fill(body);
  await page.getByLabel("Your name").fill(name);
}

for (const javaScriptEnabled of [true, false]) {
  const mode = `JavaScript ${javaScriptEnabled ? "on" : "off"}`;

  test(`a new reader's quick taps are one guest's, ${mode}`, async (t) => {
    const { site, reader } = await withArticle(t, javaScriptEnabled);
    const [twice, both] = [await reader(), await reader()];
    await pressBoth(twice, "Like");
    await twice.getByRole("button", { name: "Like 1", pressed: true }).waitFor();
    await pressBoth(both, "Like", "Bookmark");
    await both.getByRole("button", { name: "Bookmark 1", pressed: true }).waitFor();
    await both.getByRole("button", { name: "Like 2", pressed: true }).click();
    await until(async () => (await site.article(1)).likes === 1);
  });

  test(`a comment is stored once after a double click or a lost answer, ${mode}`, async (t) => {
    const { site, proxy, reader } = await withArticle(t, javaScriptEnabled);
    const hasty = await reader();
    await fillComment(hasty, "Clicked twice");
    await pressBoth(hasty, "Post comment");
    assert.equal((await site.article(1)).comments, 1);

    const unlucky = await reader();
    await fillComment(unlucky, "Sent twice");
    proxy.lose = true;
    await unlucky.getByRole("button", { name: "Post comment" }).click();
    await unlucky.getByText(javaScriptEnabled ? "cannot be reached" : "Bad Gateway").waitFor();
    if (!javaScriptEnabled) await unlucky.goBack();
    assert.equal(await unlucky.getByLabel("Your comment").inputValue(), "Sent twice");
    await unlucky.getByRole("button", { name: "Post comment" }).click();
    await unlucky.locator(".comment", { hasText: "Sent twice" }).waitFor();
    assert.equal((await site.article(1)).comments, 2);
  });

  test(`a refused comment keeps its text and says why in a sentence, ${mode}`, async (t) => {
    const { admin, reader } = await withArticle(t, javaScriptEnabled);
    const page = await reader();
    await fillComment(page, "Worth keeping", " ");
    await page.getByRole("button", { name: "Post comment" }).click();
    assert.equal(await page.getByRole("alert").innerText(), "A name is needed.");
    await post(admin, "/article/1/delete");
    await page.getByLabel("Your name").fill("A reader");
    await page.getByRole("button", { name: "Post comment" }).click();
    await page.getByText("no longer published").waitFor();
    assert.equal(await page.inputValue("[name=body]"), "Worth keeping");
  });

  test(`an admin's double click does its work once, ${mode}`, async (t) => {
    const { site, proxy, admin } = await withArticle(t, javaScriptEnabled);
    const formsBefore = proxy.forms;
    await admin.goto("/admin/rankings/1");
    await pressBoth(admin, "Boost");
    assert.equal(await admin.getByRole("button", { name: "End now" }).count(), 1);

    await admin.goto("/admin/import");
    const buffer = Buffer.from("---\ntitle: Brought\ndate: 2020-01-02\n---\nText");
    await admin.setInputFiles("[name=file]", {
      name: "post.md",
      mimeType: "text/markdown",
      buffer,
    });
    await pressBoth(admin, "Import");
    assert.match(await admin.innerText(".figures"), /^Published\s+1\b/);

    await admin.goto("/admin/users");
    await admin.getByLabel("Name", { exact: true }).fill("ann");
    await admin.locator("[name=password]").last().fill(PASSWORD);
    await pressBoth(admin, "Add a user");
    assert.deepEqual(await admin.locator(".notice").allInnerTexts(), ["Saved."]);

    await admin.goto("/admin/account");
    await admin.fill("[name=current]", PASSWORD);
    await admin.fill("[name=password]", "another horse");
    await pressBoth(admin, "Change password");
    await admin.getByText("Saved.").waitFor();

    await admin.goto("/create");
    await admin.fill("[name=title]", "Hasty");
    await pressBoth(admin, "Publish");
    assert.equal((await (await fetch(`${site.url}/api/articles`)).json()).total, 3);
    t.diagnostic(`${proxy.forms - formsBefore} forms were sent for five double clicks`);
    assert.ok(proxy.forms - formsBefore > 5);
  });

  test(`a tab that was left open undoes nothing, and outlives its sign-in, ${mode}`, async (t) => {
    const { site, admin } = await withArticle(t, javaScriptEnabled);
    site.hotpress("user", "add", "ann", "--password-stdin");
    await admin.goto("/admin/users");
    site.hotpress("user", "disable", "ann");
    await admin.getByText("ann", { exact: true }).click();
    await admin.locator("[open] [name=email]").fill("ann@example.org");
    await admin.locator("[open] button").click();
    await admin.getByText("Saved.").waitFor();
    assert.match(site.hotpress("user", "list"), /ann\tauthor\tdisabled\tann@example.org/);

    site.hotpress("settings", "footer", "Two\nlines");
    await until(
      async () => (await admin.goto("/admin/settings")) && admin.inputValue("[name=footer]"),
    );
    site.hotpress("settings", "trending.like", "7");
    site.hotpress("settings", "footer", "Changed");
    site.hotpress("user", "password", "admin", "--password-stdin");
    await admin.fill("[name=title]", "Typed late");
    await admin.getByRole("button", { name: "Save" }).click();
    const opened = admin.waitForEvent("popup");
    await admin.getByRole("link", { name: "Sign in in a new tab" }).click();
    await signIn(await opened);
    await (await opened).waitForURL(/admin/);
    await admin.getByRole("button", { name: "Send again" }).click();
    await admin.getByText("Saved.").waitFor();
    const settings = ["title", "trending.like", "footer"].map((key) =>
      site.hotpress("settings", key).trim(),
    );
    assert.deepEqual(settings, ["Typed late", "7", "Changed"]);
  });
}

test("Enter on a tick box in the queue rules on nothing", async (t) => {
  const site = await startSite(t);
  const admin = await site.admin();
  await post(admin, "/create", { title: "Moderated" });
  await post(await site.visitor(), "/article/1/comments", { name: "A reader", body: "Spam" });
  await admin.goto("/admin/comments");
  await admin.getByLabel("A reader").press("Space");
  await admin.keyboard.press("Enter");
  await admin.getByRole("button", { name: "Reject" }).click();
  await admin.getByText("1 comment rejected.").waitFor();
  assert.equal((await site.article(1)).comments, 0);
});

test("a like that fails says so in place, and Back shows current counts and buttons", async (t) => {
  const site = await startSite(t);
  await post(await site.admin(), "/create", { title: "Liked", body: "Text." });
  const page = await site.visitor();
  await page.goto("/");
  await page.locator(".entry").getByRole("link", { name: "Liked" }).click();
  await page.waitForLoadState();
  await page.context().setOffline(true);
  await page.getByRole("button", { name: "Like 0" }).click();
  await page.locator("#reactions").getByText("cannot be reached").waitFor();
  await page.context().setOffline(false);
  await page.getByRole("button", { name: "Like 0" }).click();
  await page.getByRole("button", { name: "Like 1", pressed: true }).waitFor();

  await page.goBack();
  await page.locator(".entry").getByText("1 click").waitFor();
  assert.match(await page.innerText("#hot"), /1 click/);
  await page.goForward();
  await page.getByRole("button", { name: "Like 1", pressed: true }).waitFor();
  assert.equal((await site.article(1)).clicks, 1);
});
