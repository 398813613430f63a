// Runs one errand of `src/viewer/files/errands.rs`, beside the page.

import init, { runErrand } from "./undercroft.js";

/** @param {MessageEvent<{ program: WebAssembly.Module, errand: string, files: Uint8Array[] }>} event */
onmessage = async ({ data: { program, errand, files } }) => {
  try {
    await init({ module_or_path: program });
    const [answer, bytes] = runErrand(errand, files, (news) => postMessage({ news }));
    postMessage({ answer, bytes }, { transfer: [bytes.buffer] });
  } catch (error) {
    reportError(error);
  }
};
