// Prints true where Node, started from a snapshot, runs this file as it would without.
"use strict";

import("node:os").then(() => console.log(require.main === module && process.argv[1] === __filename));
