// Leaves the browser its own shortcuts. The viewer swallows every key that reaches its canvas.

/** With Ctrl, these edit the text of a field. Copy and paste come as events of their own. */
const FOR_FIELDS = ["A", "ARROWLEFT", "ARROWRIGHT", "BACKSPACE", "DELETE", "HOME", "END"].flatMap((key) => [
  `Ctrl+${key}`,
  `Ctrl+Shift+${key}`,
]);

/**
 * Its name as the viewer's help has it, if a browser may have a use for it.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const isLatin = /^[ -~]+$/.test(event.key);
  const key = (isLatin ? event.key : event.code.replace(/^Key/, "")).toUpperCase();
  // Some keyboards type signs with these.
  const isTyped = event.getModifierState("AltGraph") || (event.altKey && /^[^a-z0-9]$/i.test(event.key));
  if (isTyped || ["Control", "Shift", "Alt", "Meta"].includes(event.key)) return undefined;
  if (event.altKey) return `Alt+${key}`;
  if (event.ctrlKey || event.metaKey) return `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}`;
  return /^(F\d+|BROWSER.*)$/.test(key) ? key : undefined;
}

/** @param {string[]} ours */
export function takeKeys(ours) {
  const filter = (/** @type {KeyboardEvent} */ event) => {
    const chord = chordOf(event);
    if (chord && !ours.includes(chord) && !FOR_FIELDS.includes(chord)) event.stopPropagation();
  };
  addEventListener("keydown", filter, { capture: true });
}
