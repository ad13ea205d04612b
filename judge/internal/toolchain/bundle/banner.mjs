import { createRequire as gavelRequire } from "node:module";
import { fileURLToPath as gavelPath } from "node:url";

Object.assign(globalThis, {
  require: gavelRequire(import.meta.url),
  module: { exports: {} },
  __filename: gavelPath(import.meta.url),
  __dirname: gavelPath(import.meta.url.replace(/\/[^/]*$/, "")),
});
