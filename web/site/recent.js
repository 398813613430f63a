// The recent dungeons and the user's fonts, in IndexedDB, since a recipe with a kit outgrows `localStorage`.
//
// The viewer reads them at once, from a copy. A tab never replaces or deletes what another has written since: it
// goes on under a new key.

import { complain } from "./undercroft.js";

/** @typedef {{ about: string, text: string, changed: number }} Row */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Recent {
  /** @type {Map<string, Row>} */
  rows = new Map();
  /** @type {Uint8Array[]} */
  fonts = [];
  /** @type {IDBDatabase | undefined} */
  #database;
  /** @type {Map<string, string>} Where a row is stored, if another tab has taken its key. */
  #moved = new Map();
  /** @type {Map<string, string>} The text that this tab last read or wrote under a key. */
  #seen = new Map();
  #queue = Promise.resolve();
  #hasFailed = false;

  /** Where the browser allows no storage, they last as long as the tab, and the first change tells of that. */
  static async open() {
    const recent = new Recent();
    await recent.#read().catch(() => {});
    return recent;
  }

  async #read() {
    const request = indexedDB.open("undercroft", 1);
    request.onupgradeneeded = () => ["recent", "fonts"].forEach((name) => request.result.createObjectStore(name));
    this.#database = await answer(request);
    const all = this.#database.transaction(["recent", "fonts"]);
    const [keys, rows, fonts] = await Promise.all([
      answer(all.objectStore("recent").getAllKeys()),
      answer(all.objectStore("recent").getAll()),
      answer(all.objectStore("fonts").getAll()),
    ]);
    this.rows = new Map(keys.map((key, index) => [String(key), rows[index]]));
    this.rows.forEach((row, key) => this.#seen.set(key, row.text));
    this.fonts = fonts;
  }

  /**
   * Changes are made one after another. A run of failures is told once.
   * @param {string} name
   * @param {(store: IDBObjectStore) => Promise<unknown>} change
   * @param {() => void} [then] Once it is stored.
   */
  #change(name, change, then) {
    const attempt = async () => {
      if (!this.#database) throw new Error("this browser allows the page no storage");
      const transaction = this.#database.transaction(name, "readwrite");
      const stored = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      await Promise.all([change(transaction.objectStore(name)), stored]);
      this.#hasFailed = false;
      then?.();
    };
    this.#queue = this.#queue.then(attempt).catch((error) => {
      if (!this.#hasFailed) complain(`this dungeon is not kept among the recent ones, so save it: ${error?.message || error}`);
      this.#hasFailed = true;
    });
  }

  /**
   * The key under which a row is stored, unless another tab has changed what is there.
   * @param {IDBObjectStore} store
   * @param {string} key
   */
  async #ownKey(store, key) {
    const stored = this.#moved.get(key) ?? key;
    /** @type {Row | undefined} */
    const row = await answer(store.get(stored));
    return !row || row.text === this.#seen.get(key) ? stored : undefined;
  }

  /**
   * @param {string} key
   * @param {Row} row
   */
  keep(key, row) {
    this.rows.set(key, row);
    const put = async (/** @type {IDBObjectStore} */ store) => {
      // A later change outdates it.
      if (this.rows.get(key) !== row) return;
      const stored = (await this.#ownKey(store, key)) ?? `recent-${crypto.getRandomValues(new Uint32Array(2)).join("")}.toml`;
      this.#moved.set(key, stored);
      store.put(row, stored);
      isPut = true;
    };
    let isPut = false;
    this.#change("recent", put, () => isPut && this.#seen.set(key, row.text));
  }

  /** @param {string} key */
  forget(key) {
    this.rows.delete(key);
    this.#change("recent", async (store) => {
      const stored = await this.#ownKey(store, key);
      if (stored) store.delete(stored);
    });
  }

  /**
   * @param {string[]} names
   * @param {Uint8Array[]} fonts
   */
  keepFonts(names, fonts) {
    this.#change("fonts", async (store) => fonts.forEach((font, index) => store.put(font, names[index])));
  }
}
