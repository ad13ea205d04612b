// Keeps drafts in the browser, apart for each user of it.

/** @param {string} user The ID of the user, which is "0" before signing in. */
export function drafts(user) {
  /**
   * @param {string} owner
   * @param {string[]} path
   */
  const key = (owner, path) => JSON.stringify(["gavel", 1, owner, ...path]);
  /** What storage would not take, as when it is full or turned off, lasts as long as the page. */
  const unsaved = new Map();
  return {
    /**
     * @param {string[]} path
     * @returns {string | undefined}
     */
    get(path) {
      try {
        // What was typed before signing in becomes the user's.
        const anonymous = localStorage.getItem(key("0", path));
        if (anonymous !== null && user !== "0") {
          localStorage.removeItem(key("0", path));
          this.set(path, anonymous);
        }
        return unsaved.get(key(user, path)) ?? localStorage.getItem(key(user, path)) ?? undefined;
      } catch {
        return unsaved.get(key(user, path));
      }
    },
    /**
     * @param {string[]} path
     * @param {string} text
     */
    set(path, text) {
      try {
        localStorage.setItem(key(user, path), text);
        unsaved.delete(key(user, path));
      } catch {
        unsaved.set(key(user, path), text);
      }
    },
  };
}
