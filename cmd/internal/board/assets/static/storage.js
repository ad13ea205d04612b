// The browser's storage, apart for each user of it.

/**
 * The writes that storage would not take, as when it is full or turned off, in order.
 * @type {{name: string, text: string}[]}
 */
const unsaved = [];

/** Says whether leaving the page would lose something. */
export const hasUnsaved = () => unsaved.length > 0;

/** @param {string} user The ID of the user, which is "0" before signing in. */
export function storage(user) {
  /** @param {string[]} path */
  const key = (path) => JSON.stringify(["gavel", 1, user, ...path]);
  return {
    /**
     * @param {string[]} path
     * @returns {string | undefined}
     */
    get(path) {
      try {
        return unsaved.findLast(({ name }) => name === key(path))?.text ?? localStorage.getItem(key(path)) ?? undefined;
      } catch {
        return undefined;
      }
    },
    /**
     * Stores a text, after all that is still unsaved. So a draft is never written over
     * while the copy that was made of it could not be stored.
     * @param {string[]} path
     * @param {string} text
     */
    set(path, text) {
      if (unsaved.at(-1)?.name === key(path)) unsaved.pop();
      unsaved.push({ name: key(path), text });
      try {
        for (; hasUnsaved(); unsaved.shift()) localStorage.setItem(unsaved[0].name, unsaved[0].text);
      } catch {
        // It stays in unsaved.
      }
    },
    /** @param {string[]} path */
    remove(path) {
      if (!hasUnsaved()) localStorage.removeItem(key(path));
    },
  };
}
