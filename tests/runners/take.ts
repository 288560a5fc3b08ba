import { schedule } from "../../engine/schedule.ts";
import { prepareTarget } from "../../runners/mod.ts";
import { defineSuite } from "../../suite/define_suite.ts";
import { exec, ON_NODE, project } from "../support/cli.ts";

export const KEY = "sk-test-Zq81xW7vLm42Pd90Rt";

/** Runs one target in this process and gives its samples in order. `env` stands for the `.env` file. */
export async function take(
  target,
  { cases = [{ id: "one", input: "hi" }], files, env, options, signal, ...rest } = {},
) {
  using folder = project({ "prompt.md": "Be brief.", ...files });
  const definition = { project: "test", dir: folder.dir, targets: { candidate: target }, cases, ...rest };
  env = { TEST_KEY: KEY, ...env };
  if (ON_NODE) return await takeOnNode({ definition, env, options });
  const suite = Object.assign(await defineSuite(definition), { env });
  const prepared = await prepareTarget(suite, suite.targets[0], options);
  const jobs = prepared.cases.flatMap((testCase) =>
    Array.from(
      { length: prepared.samplesOf(testCase, suite.repeats) },
      (_, repeat) => ({ case: testCase, repeat }),
    )
  );
  const samples = [];
  try {
    const onSample = (job, sample) => samples[jobs.indexOf(job)] = JSON.parse(JSON.stringify(sample));
    await schedule(jobs, { take: prepared.sample, concurrency: suite.concurrency ?? 8, signal, onSample });
  } finally {
    await prepared.close();
  }
  return samples;
}

async function takeOnNode(job) {
  using folder = project({ "job.json": job });
  const [node, installed] = ON_NODE;
  const done = await exec([node, `${import.meta.dirname}/take_on_node.mjs`, installed], { cwd: folder.dir });
  if (done.code !== 0) throw new Error(done.stderr);
  if (done.json.error) throw Object.assign(new Error(), done.json.error);
  return done.json.samples;
}

export const takeOne = async (target, rest) => (await take(target, rest))[0];

export const prompt = (provider, more) => ({ kind: "prompt", file: "prompt.md", provider, ...more });

export const shell = (script, more) => ({ kind: "agent", command: ["sh", "-c", script], ...more });

export const numbered = (count, more) =>
  Array.from({ length: count }, (_, i) => ({ id: `c${i}`, input: `q${i}`, ...more }));

export const failing = (status, body = {}, headers = { "retry-after": "0" }) =>
  Response.json(body, { status, headers });

export const toolsOf = (sample) =>
  sample.trace.filter(({ type }) => type === "tool").map(({ name, input }) => [name, input]);

/** The text of every file under a folder. */
export function textUnder(dir) {
  return Array.from(
    Deno.readDirSync(dir),
    ({ name, isDirectory }) => isDirectory ? textUnder(`${dir}/${name}`) : Deno.readTextFileSync(`${dir}/${name}`),
  ).join("\n");
}
