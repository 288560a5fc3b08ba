import { basename } from "node:path";
import type { Source } from "../base/lang/yaml.ts";
import { isObject } from "../base/model/json.ts";
import { readCases } from "./cases.ts";
import { isPromptdiff } from "./dialect.ts";
import { readPolicy } from "./gate_settings.ts";
import { Part } from "./part.ts";
import { Problems } from "./problems.ts";
import { settingsShape } from "./shape.ts";
import { bringsCases, readTargets, targetLabels } from "./targets.ts";
import type { Suite } from "./types.ts";
import { checkTurnsAreHeard } from "./unheard_turns.ts";
import { checkColumns } from "./unread_columns.ts";

/** Checks a native suite, and reads the files that it names from `dir`. */
export async function buildSuite(
  source: Source,
  dir: string,
  registry?: string,
  dotEnv?: Record<string, string>,
): Promise<Suite> {
  const root = Part.of(source);
  if (source.value === null) root.fail("it is empty", '"driftgate init" writes an example');
  const problems = new Problems();
  if (isPromptdiff(source)) defaultToMock(root, problems);
  const settings = problems.attempt(() => root.parse(settingsShape));
  const targets = await readTargets(root, { dir, registry, problems });
  const { cases, case_files, default_assertions, defaults, stubHolders } = await readCases(
    root,
    dir,
    targetLabels(root),
    problems,
    dotEnv,
  );
  problems.throwAny();
  const undeclared_stubs = stubHolders.size > 0
    ? await (await import("./stubs/check_stubs.ts")).checkStubs(stubHolders, targets, problems)
    : undefined;
  problems.throwAny();

  if (targets.length === 0) root.get("targets").fail("it has no target", 'add "targets", with a prompt or an agent');
  if (cases.length === 0 && !targets.every(bringsCases)) {
    root.get("cases").fail("it has no case, so nothing would be checked", 'list at least one under "cases"');
  }
  const { project = basename(dir), grader, repeats, confirm, concurrency, requests_per_minute, slices, ignore_args } =
    settings!;
  const suite: Suite = {
    project,
    dir,
    grader,
    simulator: settings!.simulator,
    repeats,
    confirm,
    concurrency,
    requests_per_minute,
    slices,
    ignore_args,
    policy: readPolicy(root, dir),
    targets: targets.map((target) => bringsCases(target) ? { ...target, defaults } : target),
    cases,
    case_files,
    default_assertions,
    withShared: (own) => Promise.resolve({ ...own, variables: { ...defaults.variables, ...own.variables } }),
    env: {},
    expansions: [],
    default_stubs: defaults.stubs,
    undeclared_stubs,
    promptdiff: isPromptdiff(source),
    warnings: problems.warnings,
  };
  checkTurnsAreHeard(suite, root.get("targets"), problems);
  const check = 'name it after an assertion, like "contains", "equals" or "llm_rubric", or use it in a default one';
  checkColumns(suite, problems, { check, metadata: "metadata.", isNative: true });
  return suite;
}

/** Only promptdiff's files may leave the provider's type out: on an echo, a gate is green whatever the prompt says. */
function defaultToMock(root: Part, problems: Problems): void {
  if (!isObject(root.value)) return;
  const { prompts, targets } = root.value;
  const promptTargets = Object.values(targets ?? {}).filter(isObject).filter((target) => target.kind === "prompt");
  if (prompts || promptTargets.some((target) => !target.provider)) root.value.provider ??= {};
  const providers = [root.value, ...promptTargets].map((holder) => holder.provider).filter(isObject);
  for (const provider of providers) provider.type ??= "mock";
  const shared = root.value.provider;
  const used = [prompts && shared, ...promptTargets.map(({ provider }) => provider ?? shared)].filter(isObject);
  if (!used.some(({ type, responses }) => type === "mock" && !responses)) return;
  problems.warnings.push({
    file: root.source.file,
    message:
      "Unlike promptdiff's, the mock answers by echoing the input: it ignores the prompt, so no edit to one shows",
    help: 'give it "responses", or name a model, like "provider: { type: openai, model: gpt-6-luna }"',
  });
}
