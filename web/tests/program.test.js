// The site's files and its program, without a browser.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import zlib from "node:zlib";

import { APP, ROOT, SITE, inNode, native, scratch } from "./programs.js";

/** As many as are pinned. */
const SEEDS = 25;

test("the download is at most 10 MB as Brotli", (context) => {
  const files = [path.join(SITE, "index.html"), ...fs.readdirSync(APP).map((name) => path.join(APP, name))];
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: 10, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 };
  const bytes = files.reduce((sum, file) => sum + zlib.brotliCompressSync(fs.readFileSync(file), { params }).length, 0);
  context.diagnostic(`${(bytes / 1e6).toFixed(2)} MB`);
  assert.ok(bytes <= 10e6, `${bytes} bytes`);
});

test("the pinned recipes give the same dungeons as natively", async () => {
  const [program, catalog] = [await inNode(), path.join(ROOT, "tests/catalog")];
  const recipes = fs.readdirSync(catalog).filter((name) => name.endsWith(".toml"));
  assert.ok(recipes.length > 0);
  for (const name of recipes) {
    const file = path.join(catalog, name);
    native("export", file, "--seeds", `0..${SEEDS}`, "-o", "{seed}.json");
    for (let seed = 0; seed < SEEDS; seed++) {
      const text = fs.readFileSync(file, "utf8").replace(/^seed = .*$/m, `seed = "${seed}"`);
      const [answer, bytes] = program.runErrand(JSON.stringify({ Export: "a.json" }), [Buffer.from(text)], () => {});
      assert.ok(JSON.parse(answer).Ok, answer);
      const [web, desktop] = [Buffer.from(bytes), scratch(`${seed}.json`)].map((json) => JSON.parse(String(json)).levels);
      assert.deepEqual(web, desktop, `${name}, seed ${seed}`);
    }
  }
});
