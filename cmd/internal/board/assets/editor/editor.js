// CodeMirror, behind the interface that static/textarea.js also has.
import { indentWithTab } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";

/** @param {import("@codemirror/language").StreamParser<unknown>} parser */
const mode = (parser) => StreamLanguage.define(parser);

/** @type {Record<string, () => Promise<import("@codemirror/state").Extension>>} */
const grammars = {
  c: async () => (await import("@codemirror/lang-cpp")).cpp(),
  cpp: async () => (await import("@codemirror/lang-cpp")).cpp(),
  go: async () => (await import("@codemirror/lang-go")).go(),
  java: async () => (await import("@codemirror/lang-java")).java(),
  javascript: async () => (await import("@codemirror/lang-javascript")).javascript(),
  python: async () => (await import("@codemirror/lang-python")).python(),
  rust: async () => (await import("@codemirror/lang-rust")).rust(),
  typescript: async () => (await import("@codemirror/lang-javascript")).javascript({ typescript: true }),
  pypy: async () => (await import("@codemirror/lang-python")).python(),
  bash: async () => mode((await import("@codemirror/legacy-modes/mode/shell")).shell),
  csharp: async () => mode((await import("@codemirror/legacy-modes/mode/clike")).csharp),
  d: async () => mode((await import("@codemirror/legacy-modes/mode/d")).d),
  haskell: async () => mode((await import("@codemirror/legacy-modes/mode/haskell")).haskell),
  kotlin: async () => mode((await import("@codemirror/legacy-modes/mode/clike")).kotlin),
  lisp: async () => mode((await import("@codemirror/legacy-modes/mode/commonlisp")).commonLisp),
  lua: async () => mode((await import("@codemirror/legacy-modes/mode/lua")).lua),
  ocaml: async () => mode((await import("@codemirror/legacy-modes/mode/mllike")).oCaml),
  pascal: async () => mode((await import("@codemirror/legacy-modes/mode/pascal")).pascal),
  perl: async () => mode((await import("@codemirror/legacy-modes/mode/perl")).perl),
  ruby: async () => mode((await import("@codemirror/legacy-modes/mode/ruby")).ruby),
  scala: async () => mode((await import("@codemirror/legacy-modes/mode/clike")).scala),
};

// Colours are the page's variables, so that light and dark need no second theme.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--code-keyword)" },
  { tag: [tags.string, tags.character, tags.regexp], color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--code-number)" },
  { tag: [tags.typeName, tags.className], color: "var(--code-type)" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--code-function)" },
  { tag: tags.comment, color: "var(--dim)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { padding: "10px 0" },
  ".cm-cursor": { borderLeftColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--sheet)", color: "var(--dim)", border: "none", paddingLeft: "6px" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--code-line)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--code-selection)",
  },
  ".cm-selectionMatch": { background: "var(--code-line)" },
  ".cm-panels, .cm-tooltip": { background: "var(--well)", color: "var(--ink)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": { background: "var(--sheet)" },
});

const handlers = EditorView.domEventHandlers({
  // Left to type over a selection itself, Chromium copies its colours into a style
  // attribute, which the page's policy forbids.
  beforeinput({ inputType, data }, view) {
    const { from, to } = view.state.selection.main;
    if (inputType !== "insertText" || !data || from === to || view.state.readOnly) return false;
    const insert = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!view.state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
    return true;
  },
  // Tab leaves the editor after any Escape, even one that closed a list, and in no hurry.
  keyup({ key }, view) {
    if (key === "Escape") view.setTabFocusMode(60_000);
  },
});

/**
 * @param {HTMLElement} parent
 * @param {{nonce: string, readOnly?: boolean, onChange?: () => void}} options
 */
export function createEditor(parent, { nonce, readOnly = false, onChange }) {
  const grammar = new Compartment();
  const common = [
    basicSetup,
    theme,
    handlers,
    syntaxHighlighting(colours),
    EditorView.cspNonce.of(nonce),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of(readOnly ? { "aria-label": "Source" } : { "aria-label": "Your code", "aria-describedby": "keys" }),
    EditorView.updateListener.of((update) => update.docChanged && onChange?.()),
    keymap.of([indentWithTab]),
    // Mod-Enter is the page's, to run with; by default it would also add a line.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
    grammar.of([]),
  ];
  const view = new EditorView({ parent, extensions: common });
  let opened = 0;
  return {
    text: () => view.state.doc.toString(),
    focus: () => view.focus(),
    /** @param {string} insert */
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    /**
     * @param {string} doc
     * @param {string} language
     * @param {string} [indent]
     */
    open(doc, language, indent = "    ") {
      const turn = ++opened;
      view.setState(EditorState.create({ doc, extensions: [common, indentUnit.of(indent)] }));
      void grammars[language]?.().then((loaded) => {
        if (turn === opened) view.dispatch({ effects: grammar.reconfigure(loaded) });
      });
    },
  };
}
