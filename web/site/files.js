// Files in, by a picker or a drop, and out, as downloads.

import { complain, give } from "./undercroft.js";

/** @typedef {import("./recent.js").Recent} Recent */
/** @typedef {[path: string, file: File]} Named */

/** A kit comes with the same models in other formats, which are left in its folder. */
const USEFUL = /\.(toml|json|txt|tsv|glb|gltf|bin|png|jpe?g|ttf|otf|ttc)$/i;
const FONT = /\.(ttf|otf|ttc)$/i;
const MOST_MIB = 300;

/** @param {string} path */
const isUseful = (path) => USEFUL.test(path) && !/(^|\/)\./.test(path);

/**
 * @param {string} purpose
 * @param {Promise<Named[]> | Named[]} gathered
 * @param {Recent} recent
 */
async function handOver(purpose, gathered, recent) {
  try {
    const files = await gathered;
    if (files.length === 0) return complain("that folder holds no file that Undercroft reads");
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_MIB << 20) {
      return complain(`those files are larger than the limit of ${MOST_MIB} MiB in a browser; choose fewer`);
    }
    const names = files.map(([path]) => path);
    const contents = await Promise.all(files.map(async ([, file]) => new Uint8Array(await file.arrayBuffer())));
    give(purpose, names, contents);
    if (names.every((name) => FONT.test(name))) recent.keepFonts(names, contents);
  } catch (error) {
    complain(`those files cannot be read: ${error}`);
  }
}

/**
 * @param {string} purpose
 * @param {boolean} isFolder
 * @param {Recent} recent
 */
export function pick(purpose, isFolder, recent) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory: isFolder });
  input.onchange = () => {
    const files = [...(input.files ?? [])].map((file) => /** @type {Named} */ ([file.webkitRelativePath || file.name, file]));
    handOver(purpose, isFolder ? files.filter(([path]) => isUseful(path)) : files, recent);
  };
  input.click();
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<Named[]>}
 */
async function filesIn(folder) {
  const reader = folder.createReader();
  /** @type {Named[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    for (const entry of some) {
      const path = entry.fullPath.slice(1);
      if (entry.isDirectory) files.push(...(await filesIn(/** @type {FileSystemDirectoryEntry} */ (entry))));
      else if (isUseful(path)) {
        files.push([path, await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))]);
      }
    }
  }
}

/** @param {Recent} recent */
export function watchDrops(recent) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    if (items.length === 0) return;
    event.preventDefault();
    // The items are gone once this returns.
    const gathered = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), /** @type {File} */ (item.getAsFile())];
      return entry?.isDirectory ? filesIn(/** @type {FileSystemDirectoryEntry} */ (entry)) : [/** @type {Named} */ ([file.name, file])];
    });
    handOver("", Promise.all(gathered).then((lists) => lists.flat()), recent);
  });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  // With a type of its own, a browser may change the name's ending.
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
