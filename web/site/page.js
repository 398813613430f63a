// What the viewer asks of its page. `src/viewer/page.rs` says what each method is for.

import { uncover } from "./cover.js";
import { download, pick } from "./files.js";
import { takeKeys } from "./keys.js";

/** @typedef {{ news?: string, answer?: string, bytes?: Uint8Array<ArrayBuffer> }} Message */

export class Page {
  #program;
  #recent;
  /** @type {Map<number, { worker: Worker, news?: string }>} */
  #errands = new Map();
  #sent = 0;

  /**
   * @param {WebAssembly.Module} program
   * @param {import("./recent.js").Recent} recent
   */
  constructor(program, recent) {
    this.#program = program;
    this.#recent = recent;
    // A page that is served without HTTPS gets no clipboard of this kind. The link is in its address all the same.
    if (!navigator.clipboard) Object.assign(navigator, { clipboard: { writeText: async () => {} } });
  }

  takeKeys = takeKeys;
  download = download;
  ready = uncover;
  site = () => location.href.split("#")[0];
  showAddress = (/** @type {string} */ address) => history.replaceState(null, "", address);
  pick = (/** @type {string} */ purpose, /** @type {boolean} */ isFolder) => pick(purpose, isFolder, this.#recent);

  /**
   * A timer would be slowed to a second or more while the tab is hidden.
   * @param {() => void} then
   */
  later(then) {
    if (!document.hidden) return void setTimeout(then);
    const channel = new MessageChannel();
    channel.port1.onmessage = () => then();
    channel.port2.postMessage(null);
  }

  /**
   * @param {string} errand
   * @param {Uint8Array[]} files
   * @param {(answer: string) => void} hear
   */
  send(errand, files, hear) {
    const number = ++this.#sent;
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#errands.set(number, { worker });
    worker.onmessage = (/** @type {MessageEvent<Message>} */ { data: { news, answer, bytes } }) => {
      if (!this.#errands.has(number)) return;
      this.#errands.set(number, { worker, news });
      if (answer && bytes?.length) download(JSON.parse(answer).Ok[0], bytes);
      if (answer) hear(answer);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.stop(number);
      hear(JSON.stringify({ Err: "that failed, for lack of memory or on a bug; try a smaller dungeon, or the desktop program" }));
    };
    worker.postMessage({ program: this.#program, errand, files }, files.map((file) => file.buffer));
    return number;
  }

  /** @param {number} number */
  stop(number) {
    this.#errands.get(number)?.worker.terminate();
    this.#errands.delete(number);
  }

  news = () => [...this.#errands.values()].find((errand) => errand.news)?.news;

  recent = () => JSON.stringify([...this.#recent.rows].map(([key, row]) => [key, row.about, row.changed]));
  recentText = (/** @type {string} */ key) => this.#recent.rows.get(key)?.text;
  forget = (/** @type {string} */ key) => this.#recent.forget(key);

  /**
   * @param {string} key
   * @param {string} about
   * @param {string} text
   */
  keep(key, about, text) {
    this.#recent.keep(key, { about, text, changed: Date.now() });
  }

  isProbed = () => location.search === "?probe";
  probe = (/** @type {string} */ state) => Object.assign(window, { undercroftProbe: state });
}
