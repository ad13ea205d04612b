// Makes a snapshot of Node that runs the file named by its first argument.
"use strict";

const Module = require("node:module");
const { resolve } = require("node:path");
const { startupSnapshot } = require("node:v8");

// What reading stdin and writing to a pipe would load.
require("node:fs");
require("node:net");
require("node:readline");

startupSnapshot.setDeserializeMainFunction(() => {
  process.argv[1] = resolve(process.argv[1]);
  Module.runMain(process.argv[1]);
});
