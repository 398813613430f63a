// Loads the viewer and starts it.

import { fail, showProgress } from "./cover.js";
import { watchDrops } from "./files.js";
import { Page } from "./page.js";
import { Recent } from "./recent.js";
import init, { follow, nudge, restoreFont, start } from "./undercroft.js";

/** The panel's width in points. A narrower phone shows the page a little smaller. */
const NARROWEST = 380;
const KEPT = "Reload the page to go on with your dungeon.";

function hasWebGL2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

/** A host that compresses the file tells only that size, so the page holds the true one. */
async function fetchProgram() {
  const response = await fetch(new URL("undercroft_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  let loaded = 0;
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, rest) {
      const share = Math.min(1, (loaded += chunk.length) / Number(document.body.dataset.bytes));
      showProgress(`Loading… ${Math.floor(share * 100)}%`, share);
      rest.enqueue(chunk);
    },
  });
  // Not every host knows the type.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

const link = () => (location.hash.length > 1 ? location.href : undefined);

async function boot() {
  if (screen.width < NARROWEST) {
    document.querySelector("meta[name=viewport]")?.setAttribute("content", `width=${NARROWEST}`);
  }
  // Without it the canvas is sized by `devicePixelRatio`, which is also right where a browser only plays a phone.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  if (!hasWebGL2()) {
    return fail(
      "Undercroft draws with WebGL2, which this browser lacks or has switched off. " +
        "Switch on hardware acceleration in its settings, or try another browser.",
    );
  }
  const [program, recent] = await Promise.all([fetchProgram(), Recent.open()]);
  showProgress("Lighting the torches…");
  await init({ module_or_path: program });
  recent.fonts.forEach((font) => restoreFont(font));

  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
  canvas.addEventListener("webglcontextlost", () => fail(`The browser has taken the graphics away from this page. ${KEPT}`));
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) fail(`Undercroft has run out of memory, or into a bug. ${KEPT}`);
  });
  start(new Page(program, recent), link());
  watchDrops(recent);
  addEventListener("hashchange", () => {
    const address = link();
    if (address) follow(address);
  });
  // The viewer sleeps until the canvas has input, and these go past that.
  for (const kind of ["paste", "copy", "cut", "input", "compositionend"]) addEventListener(kind, () => nudge());
}

boot().catch((error) => fail(`Undercroft did not load: ${error.message}.`));
