// Back, second tabs, second devices and old revisions, in both browsers, which refill forms differently.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startSite, until } from "./site.js";
import { device, launch, observer, pause, QUIET_MS, withoutScripts } from "./tabs.js";

const LONG = "Some words that are there from the start. ".repeat(11);

for (const name of ["chrome", "firefox"]) {
  describe(`the editor in ${name}`, () => {
    let browser;
    before(async () => {
      browser = await launch(name);
    });
    after(() => browser.close());

    async function editing(t, status, seenAs = (site) => site) {
      const site = await startSite(t);
      const server = await observer(site);
      await server.send("/create", { title: "Shared", body: LONG, status });
      const tab = await device(t, browser, await seenAs(site));
      await tab.open("/edit/1");
      return { site, server, tab };
    }

    test("Back shows the current text, and typing there loses nothing", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await tab.type("ONE");
      await tab.awaits("Draft saved");
      await tab.follow("View");
      const other = await tab.another("/edit/1");
      await other.type(" TWO");
      await until(async () => (await server.text()).endsWith("TWO"));
      await tab.back();
      await tab.type(" THREE");
      await until(async () => (await server.text()).endsWith("THREE"));
      assert.equal(await server.text(), `${LONG}ONE TWO THREE`);
    });

    test("without JavaScript, Back never pairs an old text with a new version", async (t) => {
      const { server, tab } = await editing(t, "draft", withoutScripts);
      await tab.type("ONE");
      await tab.follow("View");
      await server.send("/edit/1", { title: "Shared", body: `${LONG}TWO`, status: "draft" });
      await tab.back();
      await tab.follow("Save draft");
      assert.equal(await server.text(), `${LONG}TWO`);
    });

    test("after a conflict nothing changes until the author chooses, and then it saves", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await server.send("/edit/1", { title: "Shared", body: "Theirs", status: "draft" });
      await tab.type("MINE");
      await tab.follow("Save draft");
      await tab.awaits("A newer version was saved");
      await tab.follow("Revisions");
      await tab.follow("← Shared");
      assert.equal(await tab.body(), "Theirs");
      await tab.click("Load that text");
      assert.equal(await tab.body(), `${LONG}MINE`);
      await tab.reload();
      await pause(QUIET_MS);
      assert.equal(await server.text(), "Theirs");

      if (await tab.shows("Load that text")) await tab.click("Load that text");
      await tab.follow("Save draft");
      assert.deepEqual(await server.revisions(), [`${LONG}MINE`, "Theirs", LONG]);
    });

    test("after an autosave's conflict, one more save is enough", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await server.send("/edit/1", { title: "Shared", body: "Theirs", status: "draft" });
      await tab.type("MINE");
      await tab.awaits("A newer version was saved");
      await tab.type("!");
      await pause(QUIET_MS);
      assert.equal(await server.text(), "Theirs");
      await tab.follow("Save draft");
      assert.equal(await server.text(), `${LONG}MINE!`);
    });

    test("loading an older copy keeps what the editor had called saved", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await server.send("/edit/1", { title: "Shared", body: LONG + LONG, status: "draft" });
      await tab.type(LONG.slice(0, 20));
      await tab.awaits("A newer version was saved");
      await server.send("/edit/1", { title: "Shared", body: `${LONG}B`, status: "draft" });
      await tab.reload();
      await tab.type(" SAVED");
      await tab.awaits("Draft saved");
      await tab.click("Load that text");
      assert.equal(await tab.status(), "");
      await tab.saveByKeys();
      await tab.awaits("Draft saved");
      assert.ok((await server.revisions()).includes(`${LONG}B SAVED`));
    });

    test("loading another tab's copy does not drop what that tab has added since", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await server.send("/edit/1", { title: "Shared", body: "Theirs", status: "draft" });
      await tab.type("ONE");
      await tab.awaits("A newer version was saved");
      const other = await tab.another("/edit/1");
      await tab.type(" TWO");
      await tab.open("/tags");
      await other.click("Load that text");
      assert.match(await other.page.evaluate(() => JSON.stringify({ ...localStorage })), /ONE TWO/);
    });

    test("Back does not make an old setting look like a change", async (t) => {
      const { site, tab } = await editing(t, "draft");
      await tab.open("/admin/settings");
      await tab.type("Typed", "description");
      await tab.open("/admin/account");
      site.hotpress("settings", "title", "Elsewhere");
      await (await tab.another("/admin/account")).follow("Save");
      await tab.back();
      await tab.type("!", "description");
      await tab.follow("Save");
      assert.equal(site.hotpress("settings", "title").trim(), "Elsewhere");
    });

    test("a look at an old revision leaves the draft as it is", async (t) => {
      const { server, tab } = await editing(t, "draft");
      await server.send("/edit/1", { title: "Shared", body: "Current", status: "draft" });
      await tab.open("/edit/1?revision=1");
      assert.equal(await tab.body(), LONG);
      await tab.open("/edit/1");
      await pause(QUIET_MS);
      assert.deepEqual([await tab.body(), await server.text()], ["Current", "Current"]);
    });

    test("Ctrl+S and Enter put a published article's text aside, from every device", async (t) => {
      const { site, server, tab } = await editing(t, "published");
      await server.send("/edit/1", { title: "Shared", body: "Live" });
      await tab.open("/edit/1?revision=1");
      await tab.saveByKeys();
      await tab.awaits("Text kept");
      const phone = await device(t, browser, site);
      await phone.open("/edit/1");
      await phone.type(" PHONE");
      await phone.type("tag", "tags");
      await phone.page.keyboard.press("Enter");
      await phone.awaits("Text kept");
      await tab.type("DESK");
      await tab.awaits("Text kept");
      assert.deepEqual((await server.revisions()).slice(0, 2), [`${LONG}DESK`, "Live PHONE"]);
      assert.equal(await server.published(), "Live");
    });

    test("a second /create is blank, and so is the next author's", async (t) => {
      const { site, server, tab } = await editing(t, "draft");
      site.hotpress("user", "add", "next", "--password-stdin");
      await tab.open("/create");
      const second = await tab.another("/tags");
      await tab.type("Mine alone");
      await second.open("/create");
      assert.equal(await second.body(), "");
      await until(async () => (await server.count()) === 2);

      await second.type("Not theirs");
      await second.follow("Sign out");
      await second.signIn("next");
      await second.open("/create");
      await tab.type(" still");
      await tab.awaits("Sign in in a new tab");
      assert.deepEqual([await second.body(), await second.shows("unsaved text")], ["", false]);
      assert.equal(await server.text(2), "Mine alone");
    });
  });
}
