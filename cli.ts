/**
 * The `driftgate` command. Run it with `deno run -A jsr:@driftgate/driftgate/cli --help`.
 *
 * @module
 */
import { dispatch } from "./base/dispatch.ts";
import { processOutput } from "./base/process_output.ts";
import { VERSION } from "./base/version.ts";
import { menu } from "./commands/menu.ts";

if (import.meta.main) {
  const output = processOutput();
  // Deno exits 1 on an error that nothing catches, and 1 means "blocked".
  addEventListener("unhandledrejection", (event) => {
    output.stderr(`driftgate stopped: ${event.reason}\n`);
    Deno.exit(2);
  });
  if (Deno.args[0] === "--version") output.stdout(`driftgate ${VERSION}\n`);
  else Deno.exit(await dispatch("driftgate", menu, Deno.args, output));
}
