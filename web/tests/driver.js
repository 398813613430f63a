// Serves the built site from a folder of a plain host, and works it in Chromium with real input.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

import { SITE } from "./programs.js";

const FOLDER = "/some/folder/";
/** Only a hung test waits this long, in milliseconds. */
const PATIENCE = Number(process.env.PATIENCE ?? 200_000);
/** @type {Record<string, string>} As on a host that has never heard of WebAssembly. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

/** @typedef {Record<string, any>} State What `src/viewer/probe.rs` tells. */

export async function serve() {
  const server = http.createServer((request, response) => {
    const asked = new URL(request.url ?? "", "http://host").pathname;
    const file = path.join(SITE, asked.slice(FOLDER.length) || "index.html");
    if (!asked.startsWith(FOLDER) || !fs.existsSync(file)) return void response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "application/octet-stream" });
    fs.createReadStream(file).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}${FOLDER}`;
}

/** @param {string[]} flags */
export function launch(flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]) {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "there is no chromium on the PATH; set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-quic", ...flags] });
}

export class Tab {
  /** @type {string[]} What the console has called an error, and each request for anything but the site. */
  faults = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {string} site
   */
  constructor(page, site) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    // Bevy logs its errors as plain messages.
    page.on("console", (message) => (message.type() === "error" || message.text().includes("%cERROR")) && this.faults.push(message.text()));
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on("request", (request) => /^blob:/.test(request.url()) || request.url().startsWith(site) || this.faults.push(request.url()));
  }

  /**
   * @param {(state: State) => unknown} isExpected
   * @returns {Promise<State>}
   */
  async wait(isExpected) {
    for (const began = Date.now(); ; await sleep(50)) {
      const state = JSON.parse(await this.page.evaluate("window.undercroftProbe ?? 'null'"));
      assert.deepEqual(this.faults, []);
      if (state && isExpected(state)) return state;
      assert.ok(Date.now() - began < PATIENCE, `gave up waiting for ${isExpected}; the error is ${state?.error}`);
    }
  }

  settle() {
    return this.wait((state) => state.settled && !state.building && !state.editor.is_busy);
  }

  /**
   * Gives input, and waits until frames have been drawn with it.
   * @param {() => Promise<unknown>} input
   */
  async act(input) {
    const before = (await this.wait(() => true)).frames;
    await input();
    const since = (await this.wait((state) => state.frames > before)).frames;
    await this.wait((state) => state.frames > since + 1 || state.settled);
  }

  /**
   * A place at shares of a widget's width and height, in the page's pixels.
   * @param {string} widget
   */
  async place(widget, shares = [0.5, 0.5]) {
    const [x, y] = shares;
    const [left, top, right, bottom] = (await this.wait((state) => state.widgets[widget])).widgets[widget];
    const scale = Number(await this.page.evaluate("devicePixelRatio"));
    return { x: (left + (right - left) * x) / scale, y: (top + (bottom - top) * y) / scale };
  }

  /** @param {string} widget */
  async point(widget, shares = [0.5, 0.5]) {
    const { x, y } = await this.place(widget, shares);
    // A move to where the pointer already is would be no event.
    await this.act(() => this.page.mouse.move(x + 1, y).then(() => this.page.mouse.move(x, y)));
    return { x, y };
  }

  /** @param {string} widget */
  async click(widget) {
    await this.point(widget);
    await this.act(() => this.page.mouse.down().then(() => this.page.mouse.up()));
  }

  /** @param {string} widget */
  async tap(widget) {
    const { x, y } = await this.place(widget);
    await this.act(() => this.page.touchscreen.tap(x, y));
  }

  /** @param {string} keys */
  press(keys) {
    return this.act(() => this.page.keyboard.press(keys));
  }

  /**
   * Presses at shares of a widget, and moves by some pixels.
   * @param {string} widget
   * @param {number[]} shares
   * @param {number[]} by
   */
  async drag(widget, shares, by) {
    const { x, y } = await this.point(widget, shares);
    await this.act(() => this.page.mouse.down());
    await this.act(() => this.page.mouse.move(x + by[0], y + by[1], { steps: 2 }));
    await this.act(() => this.page.mouse.up());
  }

  /**
   * Puts fingers down, moves them through some places, and lifts them.
   * @param {{ x: number, y: number }[][]} steps
   */
  async touch(steps) {
    const session = await this.page.context().newCDPSession(this.page);
    for (const [index, fingers] of [...steps, []].entries()) {
      const type = index === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      await this.act(() => session.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map((at, id) => ({ ...at, id })) }));
    }
  }

  /**
   * Clicks what opens the picker, and chooses files in that.
   * @param {string} widget
   * @param {Parameters<import("playwright-core").FileChooser["setFiles"]>[0]} files
   */
  async choose(widget, files) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.click(widget)]);
    await picker.setFiles(files);
  }

  /** @param {Record<string, string>} files The text of each, by its name. */
  async drop(files) {
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      Object.entries(files).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
      document.getElementById("view")?.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }

  /** @param {string} widget What starts it. */
  async download(widget) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(widget)]);
    return { name: file.suggestedFilename(), bytes: fs.readFileSync(await file.path()) };
  }

  /** The green of each pixel in the middle of the view, once the picture is final. */
  async picture() {
    await this.settle();
    const [from, to] = [await this.place("view", [0.1, 0.3]), await this.place("view", [0.7, 0.8])];
    const png = await this.page.screenshot({ clip: { ...from, width: to.x - from.x, height: to.y - from.y } });
    return PNG.sync.read(png).data.filter((_, index) => index % 4 === 1);
  }
}

/**
 * The share of pixels that clearly differ.
 * @param {Uint8Array} one
 * @param {Uint8Array} other
 */
export const difference = (one, other) => one.filter((green, index) => Math.abs(green - other[index]) > 24).length / one.length;
