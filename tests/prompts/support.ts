import { sqliteAliases } from "../../examples/sqlite-aliases/sqlite_aliases.ts";
import { addVersion, openRegistry, promptsMain, recordEval } from "../../prompts/mod.ts";
import { resolvePrompt } from "../../prompts/resolve.ts";
import { project } from "../support/cli.ts";

export const ALIAS_STORES = {
  file: (dir) => openRegistry(dir).aliases,
  sqlite: (dir) => sqliteAliases(`${dir}/aliases.db`),
};

export function moveOf(from, to, more = {}) {
  const at = "2027-01-02T03:04:05.000Z";
  return {
    name: "triage",
    alias: "current",
    action: "promote",
    from,
    to,
    digest: "d",
    by: "ops",
    at,
    reason: null,
    forced: false,
    ...more,
  };
}

/** A project whose registry holds these bodies as the versions of "triage". */
export async function registryOf(...bodies) {
  const folder = project();
  const registry = openRegistry(folder.path("prompt-registry"));
  for (const body of bodies) await addVersion(registry, "triage", body);
  let clock = Date.UTC(2027, 0, 1);
  return Object.assign(folder, {
    registry,
    /** Runs a command in this process. */
    async main(...argv) {
      const done = { stdout: "", stderr: "" };
      const output = { stdout: (text) => done.stdout += text, stderr: (text) => done.stderr += text };
      const code = await promptsMain(argv, registry, output);
      return { ...done, code, json: argv.includes("--json") ? JSON.parse(done.stdout) : undefined };
    },
    async evaluate(version, verdict) {
      const result = { verdict, run_id: `run-${verdict}`, at: new Date(clock += 1000) };
      await recordEval(registry, await resolvePrompt(registry, `triage@${version}`), result);
    },
    served: async () => (await resolvePrompt(registry, "triage")).version,
    edit(file, change) {
      const path = `prompt-registry/triage/${file}`;
      folder.write({ [path]: change(folder.read(path)) });
    },
  });
}
