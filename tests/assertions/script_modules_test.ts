import { assertLoadsScripts } from "./script_modules.ts";

Deno.test("a script may import packages, leave endings out and await at its top level", async () => {
  await assertLoadsScripts((folder, ...args) => folder.cli(...args));
});
