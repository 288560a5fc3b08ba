// Records what promptfoo makes of each config in tests/suite/promptfoo/parity, for the test that driftgate agrees.
//
//   deno run -A bench/promptfoo_parity.ts PATH_TO_PROMPTFOO
//
// It needs Linux: promptfoo runs in a network namespace that has only loopback.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("../tests/suite/promptfoo/parity", import.meta.url));
const [program = "promptfoo"] = Deno.args;
const scratch = Deno.makeTempDirSync();

const QUIET = {
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
  PROMPTFOO_DISABLE_SHARING: "1",
  PROMPTFOO_CACHE_ENABLED: "false",
  PROMPTFOO_FAILED_TEST_EXIT_CODE: "0",
  PROMPTFOO_CONFIG_DIR: scratch,
  PYTHONDONTWRITEBYTECODE: "1",
};

interface Result {
  promptIdx: number;
  prompt: { raw: string };
  success: boolean;
  score: number;
}

async function promptfoo(...args: string[]): Promise<string> {
  const isolated = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", program, ...args];
  const { success, stdout, stderr } = await new Deno.Command("unshare", { args: isolated, cwd: FOLDER, env: QUIET })
    .output();
  const [printed, complained] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`promptfoo ${args.join(" ")} failed:\n${printed}${complained}`);
  return printed;
}

/** For each config, one line a cell: the column, the verdict, the score and the rendered prompt. */
const cells: Record<string, string[]> = {};
for (
  const name of Array.from(Deno.readDirSync(FOLDER), ({ name }) => name).filter((name) => name.endsWith(".yaml")).sort()
) {
  const output = join(scratch, "results.json");
  await promptfoo("eval", "-c", name, "--no-cache", "--no-share", "--no-table", "--no-write", "-o", output);
  const results: Result[] = JSON.parse(Deno.readTextFileSync(output)).results.results;
  cells[name] = results
    .map(({ promptIdx, success, score, prompt }) =>
      `${promptIdx} ${success ? "pass" : "fail"} ${score.toFixed(3)} ${prompt.raw}`
    )
    .sort();
  console.log(`${name}: ${results.length} cells`);
}
const version = (await promptfoo("--version")).trim();
Deno.writeTextFileSync(join(FOLDER, "recorded.json"), `${JSON.stringify({ version, cells }, null, 2)}\n`);
Deno.removeSync(scratch, { recursive: true });
