// Prints the default's rebuild in milliseconds, measured as `benches/targets/sliders.rs` does.

import assert from "node:assert/strict";

import { inNode } from "./programs.js";

const rebuilder = new (await inNode()).Rebuilder();
const stages = rebuilder.rebuild("spine.corridor_width", "2.4");
const times = Array.from({ length: 111 }, (_, step) => {
  const began = performance.now();
  assert.equal(rebuilder.rebuild("spine.corridor_width", String(2.4 + 0.01 * ((step + 1) % 10))), stages);
  return performance.now() - began;
});
console.log(times.slice(10).sort((a, b) => a - b)[50]);
