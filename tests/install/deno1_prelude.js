// What the bundle needs of Deno 2 and Deno 1.41 lacks. Only the smoke test in compile_test.ts loads this.
import "core-js/actual";
import process from "node:process";

Object.assign(globalThis, { process, global: globalThis });
// The parseArgs of 1.41 gives no tokens.
globalThis.parseArgs = (await import("@pkgjs/parseargs")).parseArgs;
Deno.FsFile.prototype.tryLockSync = () => true;
Deno.errors.NotCapable = Deno.errors.PermissionDenied;
