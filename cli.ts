/**
 * The `driftgate` command. Run it with `deno run -A jsr:@driftgate/driftgate/cli --help`.
 *
 * @module
 */
import { dispatch } from "./base/cli/dispatch.ts";
import { runProgram } from "./base/host/program.ts";
import { VERSION } from "./base/model/version.ts";
import { menu } from "./commands/menu.ts";

if (import.meta.main) {
  await runProgram(async (args, output) => {
    if (args[0] !== "--version") return await dispatch("driftgate", menu, args, output);
    output.stdout(`driftgate ${VERSION}\n`);
    return 0;
  });
}
