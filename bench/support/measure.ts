import { join } from "node:path";
import { exec } from "../../tests/support/cli.ts";
import { succeeds } from "./isolation.ts";
import type { Contender, Contenders } from "./workload.ts";

/** Each figure is NaN where it was not measured. */
export interface Timing {
  /** The median time of the whole process. */
  ms: number;
  fastest: number;
  /** Peak resident memory. */
  mb: number;
}

const HAS_GNU_TIME = succeeds("time", "-f", "%M", "true");

/** Runs the contenders in turns. A first, untimed round fills the caches and takes the peak memory. */
export async function measure(
  contenders: Contenders,
  dir: string,
  rounds: number,
  warmUp: boolean = true,
): Promise<Record<string, Timing>> {
  const entries = Object.entries(contenders).map(([name, one]) => ({ name, one, times: [] as number[], mb: NaN }));
  const peak = join(dir, "peak.txt");
  for (let round = warmUp ? 0 : 1; round <= rounds; round++) {
    for (const entry of entries) {
      if ("skipped" in entry.one) continue;
      if (round > 0) entry.times.push(await timed(entry.name, entry.one, dir));
      else if (HAS_GNU_TIME) {
        // Deno's first start of a command also compiles it.
        await timed(entry.name, entry.one, dir);
        await timed(entry.name, entry.one, dir, ["time", "--quiet", "-f", "%M", "-o", peak]);
        entry.mb = Number(Deno.readTextFileSync(peak)) / 1024;
      }
    }
  }
  return Object.fromEntries(entries.map(({ name, times, mb }) => {
    times.sort((a, b) => a - b);
    return [name, { ms: times[times.length >> 1] ?? NaN, fastest: times[0] ?? NaN, mb }];
  }));
}

async function timed(name: string, contender: Contender, dir: string, wrapper: string[] = []): Promise<number> {
  const { command, cwd = dir, env, code = 0, verify } = contender;
  const start = performance.now();
  const result = await exec([...wrapper, ...command] as [string], { cwd, env });
  const ms = performance.now() - start;
  if (result.code !== code) {
    throw new Error(`"${name}" exited ${result.code}, not ${code}:\n${result.stderr}${result.stdout.slice(0, 2000)}`);
  }
  await verify(result.stdout, result.stderr);
  return ms;
}
