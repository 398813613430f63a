// The built site in Chromium.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import zlib from "node:zlib";

import { Tab, difference, launch, serve } from "./driver.js";
import { assertSameMeshes, box } from "./meshes.js";
import { SCRATCH, native, scratch } from "./programs.js";

const [site, browser] = await Promise.all([serve(), launch()]);
test.after(() => browser.close());

const SMALL = "[spine]\ncolumns = 3\nrows = 4\n";
const MAP = "###########\n#...###...#\n#.@.+.+...#\n#...###...#\n###########\n";
const DESKTOP = { viewport: { width: 1024, height: 600 }, permissions: ["clipboard-read", "clipboard-write"] };
const PHONE = { viewport: { width: 390, height: 700 }, deviceScaleFactor: 1.5, isMobile: true, hasTouch: true };

/** @param {string} recipe */
const linkEnd = (recipe) => `#recipe=${zlib.deflateSync(recipe).toString("base64url")}`;

/**
 * A first visit, by a browser that has stored nothing.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions} device
 */
async function visit(test, ending = linkEnd(SMALL), device = DESKTOP) {
  const context = await browser.newContext(device);
  test.after(() => context.close());
  const tab = new Tab(await context.newPage(), site);
  await tab.page.goto(`${site}?probe${ending}`);
  return tab;
}

test("a dungeon is drawn, tuned, edited, exported, linked and kept", async (test) => {
  const tab = await visit(test);
  const [first, picture] = [await tab.settle(), await tab.picture()];
  assert.ok(new Set(picture).size > 60 && (await tab.page.locator("#cover").isHidden()));

  await tab.drag("spine.corridor_width", [0.2, 0.5], [12, 0]);
  const tuned = await tab.settle();
  assert.ok(tuned.recipe.spine.corridor_width > first.recipe.spine.corridor_width);
  assert.ok(difference(picture, await tab.picture()) > 0.02);
  assert.ok(!tab.page.url().includes("#"), "the address no longer is this dungeon's");

  for (const key of ["2", "m", "m", "6", "Home"]) await tab.press(key);
  await tab.settle();
  await tab.click("room_002");
  await tab.drag("room_002", [0.5, 0.5], [12, 0]);
  const edited = await tab.settle();
  assert.equal(edited.recipe.edit?.[0].do, "move");

  await tab.click("Copy link");
  const link = String(await tab.page.evaluate("navigator.clipboard.readText()"));
  assert.equal(link, tab.page.url());
  await tab.click("Export");
  await tab.wait((state) => state.widgets.summary && state.settled);
  const glb = await tab.download("confirm");
  native("export", link, "-o", "native.glb");
  assert.equal(glb.name, "dungeon.glb");
  assertSameMeshes(glb.bytes, scratch("native.glb"));

  await tab.choose("Open", { name: "cells.txt", mimeType: "text/plain", buffer: Buffer.from(MAP) });
  const map = await tab.wait((state) => state.recipe.layout === "map" && state.settled);
  assert.deepEqual([map.rooms.length, map.title], [2, "cells.txt - Undercroft"]);
  await tab.page.reload();
  assert.deepEqual((await tab.settle()).recipe, map.recipe);
  await tab.click("Recent");
  await tab.click("recent 2");
  await tab.wait((state) => state.recipe.edit);
  await tab.page.close();

  const reopened = await (await visit(test, new URL(link).hash)).settle();
  assert.deepEqual([reopened.recipe, reopened.triangles], [edited.recipe, edited.triangles]);
});

test("models are dropped, and what is too large for a link is offered as a file", async (test) => {
  const tab = await visit(test);
  const plain = await tab.settle();
  const theme = tab.page.waitForEvent("download");
  await tab.drop({ "wall.gltf": box([4, 4, 0.2]), "barrel.gltf": box([0.7, 1, 0.7]) });
  const clad = await tab.wait((state) => state.recipe.look.theme_file?.models?.["wall.gltf"] && state.settled);
  assert.notEqual(clad.triangles, plain.triangles);
  assert.equal((await theme).suggestedFilename(), "wall-theme.toml");

  const noise = createHash("shake256", { outputLength: 30_000 }).update("").digest("base64");
  await tab.drop({ "long.toml": `seed = "${noise}"\n${SMALL}` });
  await tab.wait((state) => state.recipe.seed === noise);
  await tab.click("Copy link");
  assert.match((await tab.wait((state) => state.prompt && state.settled)).error, /too large for a link/);
  fs.writeFileSync(path.join(SCRATCH, "saved.toml"), (await tab.download("confirm")).bytes);
  native("audit", "saved.toml");
  assert.ok(String(scratch("saved.toml")).includes(noise));
});

test("bad links are told, and long work can be stopped", async (test) => {
  const tab = await visit(test, linkEnd(SMALL).slice(0, -6));
  const usual = await tab.wait((state) => state.error);
  assert.match(usual.error, /link is damaged/);
  assert.equal(usual.recipe.seed, "undercroft");

  let downloads = 0;
  tab.page.on("download", () => downloads++);
  await tab.click("Export");
  // A dialog takes a few frames to find its place.
  await tab.settle();
  await tab.click("format dd2vtt");
  await tab.settle();
  await tab.click("confirm");
  await tab.wait((state) => state.widgets.working);
  await tab.click("Cancel");
  await tab.wait((state) => !state.widgets.working && tab.page.workers().length === 0);
  assert.equal(downloads, 0);

  await tab.page.evaluate((hash) => (location.hash = hash), linkEnd("[spine]\ncolumns = 200\nrows = 200"));
  await tab.wait((state) => /limit in a browser/.test(state.error));
  await tab.page.evaluate((hash) => (location.hash = hash), linkEnd(SMALL));
  const small = await tab.wait((state) => state.recipe.spine.columns === 3 && state.settled);

  // The pointer waits where the button will be, since the build does not wait for the pointer.
  const { y } = await tab.place("hint", [0, 0]);
  await tab.page.mouse.move(330, y - 4);
  await tab.page.evaluate((hash) => (location.hash = hash), linkEnd("[spine]\ncolumns = 70\nrows = 70"));
  await tab.wait((state) => state.widgets.progress);
  await tab.page.mouse.click(330, y - 4);
  assert.deepEqual((await tab.settle()).recipe, small.recipe);
});

test("the browser keeps its shortcuts, text is pasted, and the canvas follows the window", async (test) => {
  const tab = await visit(test);
  await tab.settle();
  const isSwallowed = (/** @type {{ key: string, ctrlKey?: boolean, altKey?: boolean }} */ stroke) =>
    tab.page.evaluate((stroke) => {
      const send = (/** @type {string} */ kind) =>
        document.getElementById("view")?.dispatchEvent(new KeyboardEvent(kind, { ...stroke, bubbles: true, cancelable: true }));
      return [!send("keydown"), send("keyup")][0];
    }, stroke);
  const chords = [..."rlfd+"].map((key) => ({ key, ctrlKey: true }));
  for (const stroke of [...chords, { key: "F5" }, { key: "F12" }, { key: "ArrowLeft", altKey: true }]) {
    assert.equal(await isSwallowed(stroke), false, stroke.key);
  }
  assert.ok(await isSwallowed({ key: "z", ctrlKey: true }));

  await tab.page.evaluate("navigator.clipboard.writeText('Склеп 7')");
  await tab.click("seed");
  await tab.press("Control+a");
  await tab.press("Control+v");
  await tab.wait((state) => state.recipe.seed === "Склеп 7");

  await tab.page.setViewportSize({ width: 900, height: 520 });
  await tab.wait((state) => state.widgets.view[2] === 900);
  await tab.page.evaluate("document.getElementById('view').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
  await tab.page.getByText("has taken the graphics away").waitFor();
});

test("on a phone the panel folds away, and fingers orbit, pan and zoom", async (test) => {
  const tab = await visit(test, linkEnd(SMALL), PHONE);
  const first = await tab.settle();
  assert.deepEqual([first.widgets.seed, first.widgets.view[2]], [undefined, 390 * 1.5]);
  const { x, y } = await tab.place("view");
  const pair = (/** @type {number} */ apart, /** @type {number} */ down) => [-apart, apart].map((side) => ({ x: x + side, y: y + down }));
  const after = async (/** @type {{ x: number, y: number }[][]} */ steps) => (await tab.touch(steps), (await tab.settle()).camera);

  const turned = await after([0, 30, 60].map((along) => [{ x: x + along, y }]));
  assert.notEqual(turned.yaw, first.camera.yaw);
  const near = await after([pair(30, 0), pair(45, 0), pair(60, 0)]);
  assert.ok(near.distance < turned.distance * 0.8 && near.yaw === turned.yaw);
  const moved = await after([pair(40, 0), pair(40, 30), pair(40, 60)]);
  assert.notDeepEqual(moved.eye, near.eye);
  assert.ok(Math.abs(moved.distance / near.distance - 1) < 0.05 && moved.yaw === near.yaw);

  await tab.tap("☰ Sliders");
  await tab.settle();
  await tab.tap("New seed");
  await tab.wait((state) => state.recipe.seed !== first.recipe.seed);
});

test("without WebGL2 the page says so", async (test) => {
  const blind = await launch(["--disable-webgl2"]);
  test.after(() => blind.close());
  const page = await blind.newPage();
  await page.goto(site);
  await page.getByText("draws with WebGL2").waitFor();
});
