#!/usr/bin/env node
// To import "node:process" is to set up standard input and more, which takes a while.
const { process } = globalThis;

// npm only warns of an old Node, where a crash would exit 1, and 1 means "blocked".
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 22 || (major === 22 && minor < 18)) {
  console.error(`Cannot run driftgate: it needs Node 22.18 or later, and this is Node ${process.versions.node}`);
  process.exit(2);
}

// This is the newest of what they add.
if (!Map.prototype.getOrInsert) await import("./polyfills.js");
await import("./bundle/cli.js");
