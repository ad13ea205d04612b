package slot

// This architecture has none of the older forms of calls.
const sysOpen, sysLink, sysUnlink = -1, -2, -3
