Reflect.set(globalThis, "gavelMeta", {
  get url() {
    return require("node:url").pathToFileURL(__filename).href;
  },
});
