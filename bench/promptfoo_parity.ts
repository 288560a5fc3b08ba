// Runs promptfoo on each config in tests/suite/promptfoo/parity, records its requests to a loopback model and its result
// in each cell, and then runs the test that driftgate's are the same.
//
//   deno run -A bench/promptfoo_parity.ts PATH_TO_PROMPTFOO [CONFIG…]
//
// It needs Linux: everything runs in a network namespace that has only loopback.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parityModel } from "../tests/suite/promptfoo/parity_model.ts";

const TESTS = fileURLToPath(new URL("../tests/suite/promptfoo", import.meta.url));
const FOLDER = join(TESTS, "parity");
const [program = "promptfoo", ...chosen] = Deno.args;

async function exitWith(command: string, ...args: string[]): Promise<never> {
  Deno.exit((await new Deno.Command(command, { args, env: { PARITY_ISOLATED: "1" } }).spawn().status).code);
}

if (!Deno.env.has("PARITY_ISOLATED")) {
  const isolated = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  await exitWith("unshare", ...isolated, Deno.execPath(), "run", "-A", import.meta.filename!, ...Deno.args);
}

const scratch = Deno.makeTempDirSync();
const model = parityModel();
const env = {
  ...model.env,
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
  PROMPTFOO_DISABLE_SHARING: "1",
  PROMPTFOO_DISABLE_REMOTE_GENERATION: "1",
  PROMPTFOO_CACHE_ENABLED: "false",
  PROMPTFOO_FAILED_TEST_EXIT_CODE: "0",
  PROMPTFOO_CONFIG_DIR: scratch,
  METADATA_SERVER_DETECTION: "none",
  PYTHONDONTWRITEBYTECODE: "1",
};

interface Result {
  promptIdx: number;
  prompt: { raw: string };
  response?: { output?: unknown; error?: string };
  error?: string;
  success: boolean;
  score: number;
}

async function promptfoo(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd: FOLDER, env }).output();
  const [printed, complained] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (!success) throw new Error(`promptfoo ${args.join(" ")} failed:\n${printed}${complained}`);
  return printed;
}

/** The column, the verdict, the score and the rendered prompt, and then a model's output. */
function cellOf({ promptIdx, success, score, prompt, response, error }: Result, callsModel: boolean): string {
  const cell = `${promptIdx} ${success ? "pass" : "fail"} ${score.toFixed(3)} ${prompt.raw}`;
  return callsModel ? `${cell} → ${JSON.stringify(response?.output) ?? error}` : cell;
}

const configsIn = (folder: string): string[] =>
  Array.from(Deno.readDirSync(join(FOLDER, folder)), ({ name }) => join(folder, name))
    .filter((name) => name.endsWith(".yaml")).sort();

const RECORDED = join(FOLDER, "recorded.json");
const { cells = {}, requests = {} } = chosen.length > 0 ? JSON.parse(Deno.readTextFileSync(RECORDED)) : {};
for (const name of chosen.length > 0 ? chosen : [...configsIn(""), ...configsIn("models")]) {
  const output = join(scratch, "results.json");
  await promptfoo("eval", "-c", name, "--no-cache", "--no-share", "--no-table", "--no-write", "-o", output);
  const results: Result[] = JSON.parse(Deno.readTextFileSync(output)).results.results;
  const sent = model.taken().map((request) => JSON.stringify(request)).sort();
  cells[name] = results.map((result) => cellOf(result, sent.length > 0)).sort();
  if (sent.length > 0) requests[name] = sent;
  console.log(`${name}: ${results.length} cells, ${sent.length} requests`);
}
const version = (await promptfoo("--version")).trim();
Deno.writeTextFileSync(RECORDED, `${JSON.stringify({ version, cells, requests }, null, 2)}\n`);
Deno.removeSync(scratch, { recursive: true });
await exitWith(Deno.execPath(), "test", "-A", "--no-check", join(TESTS, "parity_test.ts"));
