import { fileURLToPath } from "node:url";

const MARK = "DRIFTGATE_BENCH_ISOLATED";
const UNSHARE = ["--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** Whether this process, and all that it starts, can reach nothing but its own loopback. */
export const ISOLATED = Deno.env.has(MARK);

/** Where the system allows it, runs the whole benchmark again in such a network namespace, and exits. */
export async function rerunIsolated(): Promise<void> {
  if (ISOLATED || !succeeds("unshare", ...UNSHARE, "true")) return;
  const args = [...UNSHARE, Deno.execPath(), "run", "-A", fileURLToPath(Deno.mainModule), ...Deno.args];
  Deno.exit((await new Deno.Command("unshare", { args, env: { [MARK]: "1" } }).spawn().status).code);
}

export function succeeds(program: string, ...args: string[]): boolean {
  try {
    return new Deno.Command(program, { args }).outputSync().success;
  } catch {
    return false;
  }
}
