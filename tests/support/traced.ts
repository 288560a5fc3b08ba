import { project } from "./cli.ts";

/** A tool step. */
export const call = (name, input = {}) => ({ type: "tool", name, input });

/** The files of a suite whose targets `baseline` and `candidate` read the given replies, by case id. */
export function tracedFiles({ cases, baseline, candidate = baseline, tools, ...rest }) {
  const sides = Object.entries({ baseline, candidate });
  const targets = sides.map(([side]) => [side, { kind: "trace", file: `${side}/{{case.id}}.json`, tools }]);
  const replies = sides.flatMap(([side, byCase]) =>
    Object.entries(byCase).map(([id, reply]) => [
      `${side}/${id}.json`,
      typeof reply === "string" ? { output: reply, trace: [] } : reply,
    ])
  );
  const suite = { project: "test", targets: Object.fromEntries(targets), cases, ...rest };
  return { "driftgate.yaml": JSON.stringify(suite, null, 2), ...Object.fromEntries(replies) };
}

/** A case that must contain each of the words. */
export const saying = (id, ...words) => ({
  id,
  input: id,
  assertions: words.map((value) => ({ type: "contains", value })),
});

/** A project in which the `baseline` target of such a suite is promoted. */
export async function approved(spec) {
  const folder = project(tracedFiles(spec));
  for (const args of [["run", "-t", "baseline"], ["promote", "latest"]]) {
    const { code, stderr, stdout } = await folder.cli(...args);
    if (code !== 0) throw new Error(stdout + stderr);
  }
  return folder;
}

/** The rules of a decision's blocking findings, each with its subject. */
export function blockers({ findings }) {
  return findings.filter(({ level, waived }) => level === "block" && !waived).map((one) =>
    `${one.rule} ${one.subject}`
  );
}
