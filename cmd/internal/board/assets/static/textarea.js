// Makes a textarea fit for code, for a board that was built without CodeMirror.

/**
 * @typedef {object} Editor
 * @property {() => string} text
 * @property {() => void} focus
 * @property {(text: string) => void} replace Changes the text, in a way that can be undone.
 * @property {(text: string, language: string, indent?: string) => void} open Starts on another text.
 */

/**
 * @param {HTMLTextAreaElement} area
 * @param {() => void} onChange
 * @returns {Editor}
 */
export function plainEditor(area, onChange) {
  let unit = "    ";
  let escaped = false;

  /** @param {string} text */
  function type(text) {
    // No newer interface keeps the browser's undo history.
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  /** @param {boolean} outwards */
  function shiftLines(outwards) {
    const start = lineStart();
    const caret = area.selectionStart === area.selectionEnd ? area.selectionEnd : undefined;
    const last = Math.max(area.selectionStart, area.selectionEnd - 1);
    const end = (area.value + "\n").indexOf("\n", last);
    const lines = area.value.slice(start, end);
    const shifted = outwards ? lines.replace(new RegExp(`^(\t| {1,${unit.length}})`, "gm"), "") : lines.replace(/^(?=.)/gm, unit);
    if (shifted === lines) return;
    area.setSelectionRange(start, end);
    type(shifted);
    if (caret === undefined) area.setSelectionRange(start, start + shifted.length);
    else area.selectionStart = area.selectionEnd = Math.max(start, caret + shifted.length - lines.length);
  }

  function breakLine() {
    const before = area.value.slice(lineStart(), area.selectionStart);
    type("\n" + (/^[ \t]*/.exec(before)?.[0] ?? "") + (/[:{([]\s*$/.test(before) ? unit : ""));
  }

  area.addEventListener("input", onChange);
  area.addEventListener("keydown", (event) => {
    if (event.key === "Shift") return;
    const leaving = escaped;
    escaped = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Enter") breakLine();
    else if (event.key !== "Tab" || leaving) return;
    else if (event.shiftKey || area.selectionStart !== area.selectionEnd) shiftLines(event.shiftKey);
    else type(unit);
    event.preventDefault();
  });

  return {
    text: () => area.value,
    focus: () => area.focus(),
    replace(text) {
      area.focus();
      area.select();
      type(text);
    },
    open(text, _language, indent = unit) {
      area.value = text;
      unit = indent;
    },
  };
}
