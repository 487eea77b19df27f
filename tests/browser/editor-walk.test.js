// A seeded random walk through what authors do. HOTPRESS_WALK_SEED and HOTPRESS_WALK_STEPS make another.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { startSite, until } from "./site.js";
import { device, launch, observer, pause, QUIET_MS } from "./tabs.js";

const SEED = Number(process.env.HOTPRESS_WALK_SEED ?? 1);
const STEPS = Number(process.env.HOTPRESS_WALK_STEPS ?? 45);
// Long enough that one lost sentence is a small change, which an autosave may merge away.
const START = "Words that are there from the start. ".repeat(20).trim();

function generator(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % below;
  };
}

let browser;
before(async () => {
  browser = await launch("chrome");
});
after(() => browser.close());

for (const status of ["draft", "published"]) {
  test(`no walk loses a sentence of a ${status} article or publishes one (seed ${SEED})`, async (t) => {
    const random = generator(SEED * 2 + (status === "draft" ? 0 : 1));
    const site = await startSite(t);
    const server = await observer(site);
    await server.send("/create", { title: "Walked", body: START, status });
    const published = await server.published();
    const tabs = [await device(t, browser, site), await device(t, browser, site)];
    for (const tab of tabs) await tab.open("/edit/1");
    const calledSaved = new Set();
    const calledKept = new Set();
    let sentences = 0;

    const write = (tab) => tab.type(` S${++sentences}.`);
    /** Waits for the editor's word on what was just typed or saved, and holds it to that. */
    async function believe(tab) {
      await until(async () => (await tab.status()) !== "");
      const said = await tab.status();
      const promised = /Draft saved|Text kept/.test(said) ? calledSaved : calledKept;
      for (const sentence of (await tab.body()).match(/S\d+\./g) ?? []) promised.add(sentence);
    }
    const writeAndWait = (tab) => write(tab).then(() => believe(tab));
    const signInAgain = async (tab) => {
      const other = await tab.another("/tags");
      await other.signIn();
      await other.page.close();
    };
    const steps = {
      type: write,
      wait: writeAndWait,
      "wait again": writeAndWait,
      async save(tab) {
        await write(tab);
        await tab.saveByKeys();
        await believe(tab);
      },
      async back(tab) {
        await tab.follow(["View", "Revisions"][random(2)]);
        await writeAndWait(tabs.find((other) => other !== tab));
        await tab.back();
      },
      reload: (tab) => tab.reload(),
      async "second tab"(tab) {
        tabs.push(await tab.another("/edit/1"));
        if (tabs.length > 4) await tabs.splice(2, 1)[0].page.close();
      },
      async offline(tab) {
        await tab.page.setOfflineMode(true);
        await writeAndWait(tab);
        await tab.page.setOfflineMode(false);
      },
      async "sign-in expired"(tab) {
        await tab.context.deleteCookie(...(await tab.context.cookies()));
        await writeAndWait(tab);
        await signInAgain(tab);
      },
      async restore(tab) {
        const revisions = await server.revisionIds(1);
        await tab.open(`/edit/1?revision=${revisions[random(revisions.length)]}`);
      },
      async "load a copy"(tab) {
        if (await tab.shows("other unsaved text"))
          await tab.page.$eval("[data-do=load]", (button) => button.click());
      },
      async conflict(tab) {
        await server.send("/edit/1", {
          title: "Walked",
          body: status === "draft" ? await server.text() : START,
          status,
        });
        await writeAndWait(tab);
      },
    };

    const walked = [];
    for (let step = 0; step < STEPS; step++) {
      const name = Object.keys(steps)[random(Object.keys(steps).length)];
      const at = random(tabs.length);
      walked.push(`${name} in ${at}`);
      await steps[name](tabs[at]);
      // A tab can come back to a revision that the editor which wrote it has since merged away.
      if ((await tabs[at].path()).includes("?revision=") && (await tabs[at].shows("404")))
        await tabs[at].open("/edit/1");
      const stored = (await server.revisions()).join(" ");
      const lost = [...calledSaved].filter((sentence) => !stored.includes(sentence));
      assert.deepEqual([lost, await server.published()], [[], published], walked.join(", "));
    }

    // Once every editor has closed, opening one writes nothing, and no copy has gone astray.
    for (const tab of tabs) await tab.open("/tags");
    const revisions = await server.revisions();
    for (const tab of tabs) await tab.open("/edit/1");
    await pause(QUIET_MS);
    assert.deepEqual(await server.revisions(), revisions, walked.join(", "));
    const copies = await Promise.all(
      tabs.map((tab) => tab.page.evaluate(() => JSON.stringify({ ...localStorage }))),
    );
    const anywhere = [...revisions, ...copies].join(" ");
    assert.deepEqual(
      [...calledKept].filter((sentence) => !anywhere.includes(sentence)),
      [],
      walked.join(", "),
    );
    t.diagnostic(`${calledSaved.size} sentences called saved, ${calledKept.size} called kept`);
    assert.ok(calledSaved.size > 0 && calledKept.size > 0);
  });
}
