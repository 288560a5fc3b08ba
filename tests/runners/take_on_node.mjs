// What `take` does, with the library of an installed npm package. It reads job.json and prints the samples.
import { readFileSync } from "node:fs";
import process from "node:process";

const { defineSuite, prepareTarget } = await import(`${process.argv[2]}/mod.js`);

async function take({ definition, env, options }) {
  const suite = Object.assign(await defineSuite(definition), { env });
  const prepared = await prepareTarget(suite, suite.targets[0], options);
  const jobs = prepared.cases.flatMap((testCase) =>
    Array.from({ length: prepared.samplesOf(testCase, suite.repeats) }, (_, repeat) => ({ case: testCase, repeat }))
  ).entries();
  const samples = [];
  const work = async () => {
    for (const [index, job] of jobs) samples[index] = await prepared.sample(job, new AbortController().signal);
  };
  await Promise.all(Array.from({ length: suite.concurrency ?? 8 }, work)).finally(() => prepared.close());
  return { samples };
}

const result = await take(JSON.parse(readFileSync("job.json", "utf8")))
  .catch(({ name, message, diagnostics }) => ({ error: { name, message, diagnostics } }));
console.log(JSON.stringify(result));
