// What lies over the canvas while the viewer loads, and when it cannot go on.

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const bar = /** @type {HTMLProgressElement} */ (element("bar"));
let hasFailed = false;

/**
 * @param {string} words
 * @param {number} [share] From 0 to 1, if it is known.
 */
export function showProgress(words, share) {
  element("words").textContent = words;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

export function uncover() {
  element("cover").hidden = !hasFailed;
}

/**
 * The first failure stays, since others follow from it.
 * @param {string} words
 */
export function fail(words) {
  if (hasFailed) return;
  hasFailed = true;
  element("words").textContent = words;
  bar.hidden = true;
  element("cover").hidden = element("reload").hidden = false;
}
