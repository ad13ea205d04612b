// A user's drafts for one problem: the current one in each language, and the last ones
// that something replaced.
import { storage } from "./storage.js";

const maxEarlier = 20;

/** @typedef {{language: string, text: string, time: number}} Draft */

/** @type {(a: Draft, b: Draft) => boolean} */
const same = (a, b) => a.language === b.language && a.text === b.text;

/**
 * @param {string} user
 * @param {string} problem
 * @param {(language: string) => string} starter
 */
export function drafts(user, problem, starter) {
  const store = storage(user);
  // No language has an empty ID.
  const earlierPath = [problem, "", "earlier"];

  /** @param {Omit<Draft, "time">} draft */
  const isWork = ({ language, text }) => text.trim() !== "" && text.trim() !== starter(language).trim();

  /** @returns {Draft[]} Newest first. */
  function earlier(from = store) {
    try {
      return JSON.parse(from.get(earlierPath) ?? "[]");
    } catch {
      return [];
    }
  }

  /** @param {Draft} draft */
  function keep(draft) {
    const others = earlier().filter((other) => !same(other, draft));
    store.set(earlierPath, JSON.stringify([draft, ...others].slice(0, maxEarlier)));
  }

  /**
   * Makes a text the current draft. The one that it replaces is kept among the earlier
   * drafts, unless the text is an edit of it.
   * @param {string} language
   * @param {string} text
   * @param {string} [editOf]
   * @returns {boolean} Whether a draft was kept.
   */
  function save(language, text, editOf) {
    const replaced = { language, text: store.get([problem, language]) ?? "", time: Date.now() };
    const kept = replaced.text !== text && replaced.text !== editOf && isWork(replaced);
    if (kept) keep(replaced);
    store.set([problem, language], text);
    return kept;
  }

  return {
    save,
    earlier,
    /**
     * Makes sure that a text is among the earlier drafts.
     * @param {string} language
     * @param {string} text
     */
    keepCopy(language, text) {
      const draft = { language, text, time: Date.now() };
      if (isWork(draft) && !earlier().some((other) => same(other, draft))) keep(draft);
    },
    /** @param {string} language */
    current: (language) => store.get([problem, language]) ?? starter(language),
    /** The language last used for this problem, or else for any. */
    language: () => store.get([problem]) ?? store.get([]),
    /** @param {string} language */
    chooseLanguage(language) {
      store.set([problem], language);
      store.set([], language);
    },
    /**
     * Makes what was typed before signing in the user's.
     * @param {string[]} languages
     * @returns {boolean} Whether that replaced a draft.
     */
    adoptAnonymous(languages) {
      if (user === "0") return false;
      const anonymous = storage("0");
      let replaced = false;
      /**
       * @param {string[]} path
       * @param {(text: string) => void} adopt
       */
      function take(path, adopt) {
        const text = anonymous.get(path);
        if (text === undefined) return;
        adopt(text);
        anonymous.remove(path);
      }
      take(earlierPath, () => earlier(anonymous).reverse().forEach(keep));
      for (const path of [[problem], []]) take(path, (language) => store.set(path, language));
      for (const language of languages) {
        take([problem, language], (text) => {
          if (isWork({ language, text }) && save(language, text)) replaced = true;
        });
      }
      return replaced;
    },
  };
}
