// The built site's program and the native one, for tests to run.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = path.join(ROOT, "target/web");
export const APP = path.join(SITE, fs.readdirSync(SITE).find((name) => name.startsWith("app-")) ?? "");

/** A folder that goes when the process ends. */
export const SCRATCH = fs.mkdtempSync(path.join(os.tmpdir(), "undercroft-"));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true }));

/**
 * Runs the program that `UNDERCROFT` names, in the scratch folder.
 * @param {string[]} words
 */
export function native(...words) {
  execFileSync(process.env.UNDERCROFT ?? "undercroft", words, { cwd: SCRATCH, stdio: "pipe" });
}

/** @param {string} name */
export const scratch = (name) => fs.readFileSync(path.join(SCRATCH, name));

/** @returns {Promise<typeof import("../site/undercroft.js")>} */
export async function inNode() {
  // Node takes a file for a module by its ending.
  const copy = path.join(SCRATCH, "undercroft.mjs");
  fs.copyFileSync(path.join(APP, "undercroft.js"), copy);
  const program = await import(pathToFileURL(copy).href);
  await program.default({ module_or_path: fs.readFileSync(path.join(APP, "undercroft_bg.wasm")) });
  return program;
}
