import { dirname, join, resolve } from "node:path";
import { isFolder, isLink, namesIn, readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { parseYaml } from "../base/lang/yaml.ts";
import { InputError } from "../base/model/errors.ts";
import { isPack } from "../base/model/text.ts";
import { validateChange } from "../change/validate.ts";
import { type GateOptions, openGate } from "../gate/open_gate.ts";
import { readChange } from "../gate/read_change.ts";
import { completeChange } from "../policy/example_change.ts";
import { mismatches, parseTestFile, refuseUnknownRules, TEST_ACTION } from "../policy/test_file.ts";
import type { Policy } from "../policy/types.ts";

/** What `driftgate policy test` found. */
export interface PolicyTestReport {
  passed: number;
  failed: number;
  /** A test passed if it has no `problems`. */
  tests: { file: string; line: number; name: string; problems: string[] }[];
  /** The policies' own active rules that no test makes fail. */
  untested: { rule: string; file: string; line: number }[];
  /** About the policies' expired and blanket exceptions. */
  warnings: string[];
}

/** Runs these test files, and each `*.test.yaml` under these folders. */
export async function testPolicies(paths: string[] = ["."]): Promise<PolicyTestReport> {
  const files = new Set(paths.flatMap((path) => isFolder(path) ? testFilesIn(path) : [join(path)]));
  if (files.size === 0) {
    throw new InputError({
      message: `Cannot test policies: there is no *.test.yaml under ${paths.join(", ")}, so nothing was checked`,
      help: 'write one beside the policy, with "policy" and "tests"',
    });
  }
  const tests: PolicyTestReport["tests"] = [];
  const rules = new Map<string, PolicyTestReport["untested"][number]>();
  const now = new Date();
  const warnings = new Set<string>();
  const fired = new Set<string>();
  const keyOf = (rule: string, { file }: { file: string }): string => `${file}\n${rule}`;
  for (const file of files) {
    const source = parseYaml(readText(file, "policy test"), displayPath(file));
    const spec = parseTestFile(source);
    const beside = (path: string): string => resolve(dirname(file), path);
    const load = async (params: GateOptions["params"] = {}): Promise<Policy> =>
      (await openGate({ policy: isPack(spec.policy) ? spec.policy : beside(spec.policy), params })).policy;
    const policy = await load();
    for (const warning of policy.warnings(spec.now ? new Date(spec.now) : now)) {
      warnings.add(warning);
    }
    refuseUnknownRules(source, spec.tests.map(({ expect }) => expect), policy);
    for (const { id, level, origins } of policy.rules) {
      const last = origins.at(-1)!;
      if (level !== "off" && (!isPack(last.file) || isPack(spec.policy))) {
        rules.set(keyOf(id, last), { rule: id, ...last });
      }
    }
    for (const [index, { name, now: day = spec.now, params, change = {}, expect }] of spec.tests.entries()) {
      const document = typeof change === "string"
        ? readChange(beside(change))
        : validateChange(completeChange(change), source, TEST_ACTION, ["tests", index, "change"]);
      const decision = (params ? await load(params) : policy).judge(document, day ? new Date(day) : now);
      for (const finding of decision.findings) fired.add(keyOf(finding.rule, finding.source));
      const { line = 1 } = source.locate(["tests", index]);
      tests.push({ file: source.file, line, name, problems: mismatches(expect, decision) });
    }
  }
  const failed = tests.filter(({ problems }) => problems.length > 0).length;
  const untested = [...rules].filter(([key]) => !fired.has(key)).map(([, rule]) => rule);
  return { passed: tests.length - failed, failed, tests, untested, warnings: [...warnings] };
}

/** Hidden folders are searched, since policies may live in `.github`. */
function testFilesIn(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    if (!isFolder(path) || isLink(path)) return /\.test\.ya?ml$/i.test(name) ? [path] : [];
    return /^(node_modules|\.git|\.driftgate|\.?venv)$/.test(name) ? [] : testFilesIn(path);
  }).sort();
}
