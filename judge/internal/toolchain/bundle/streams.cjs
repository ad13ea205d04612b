// Node queues what a full pipe does not take, and process.exit then loses it.
// The streams block instead, from their first use, as they do on a terminal.
for (const name of ["stdout", "stderr"]) {
  const { process } = globalThis; // The program may have a "process" of its own.
  const open = Object.getOwnPropertyDescriptor(process, name)?.get;
  Object.defineProperty(process, name, {
    get() {
      const value = open?.call(process);
      value._handle?.setBlocking(true);
      Object.defineProperty(process, name, { value });
      return value;
    },
  });
}
