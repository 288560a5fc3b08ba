import { portablePath } from "../../base/host/paths.ts";
import { serviceOf } from "../../base/model/services.ts";
import { usualTarget } from "../../engine/select.ts";
import { modelsAskedBy } from "../../runners/graders.ts";
import { ENV_REFERENCE } from "../../runners/suite_secrets.ts";
import { WRITTEN_SECRET } from "../../suite/promptfoo/secrets.ts";
import type { Suite } from "../../suite/types.ts";

const HEAD = `name: driftgate

on:
  pull_request:
    # "edited" runs the gate again when the base branch is changed.
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: driftgate-\${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  # Give this job no "if": GitHub counts a skipped job as one that passed.
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Install here what your agent needs.
      - uses: OWNER/driftgate@v0.1.0
`;

/** A workflow that gates each pull request by the suite, in the repository whose top folder is `top`. */
export function githubWorkflow(suite: Suite, top: string): string {
  const target = usualTarget(suite);
  const folder = portablePath(suite.dir, top);
  const inputs = {
    ...target ? { target: target.label } : { args: "--all" },
    ...folder && { "working-directory": folder },
  };
  const keys = Object.fromEntries(keyVariables(suite).map((name) => [name, `\${{ secrets.${name} }}`]));
  return HEAD + block("with", inputs, asInput) + block("env", keys, String);
}

function block(name: string, values: Record<string, string>, write: (value: string) => string): string {
  const lines = Object.entries(values).map(([key, value]) => `          ${key}: ${write(value)}\n`);
  return lines.length > 0 ? `        ${name}:\n${lines.join("")}` : "";
}

/** GitHub would evaluate an expression even inside quotes, so one in a label is written as an expression's text. */
function asInput(text: string): string {
  return /^[a-z-][\w./-]*$/.test(text) ? text : JSON.stringify(text.replaceAll("${{", () => "${{ '${{' }}"));
}

/** The keys of the models that are tested or asked, and the secrets that requests to services name. */
function keyVariables({ targets, grader, simulator, cases, custom_graders }: Suite): string[] {
  const specs = cases.flatMap(({ assertions }) => assertions.map(({ spec }) => spec));
  const models = targets.map((target) => "provider" in target ? target.provider : undefined);
  const keys = [...models, grader, simulator, ...specs.flatMap(modelsAskedBy)].flatMap((provider) =>
    provider && provider.type !== "mock" && provider.type !== "custom"
      ? [provider.api_key_env ?? serviceOf(provider).key_envs.slice(0, 1), Object.values(provider.header_env ?? {})]
        .flat()
      : []
  );
  const requests = [...targets, ...custom_graders?.values() ?? []].filter(({ kind }) => kind === "http");
  const named = Array.from(JSON.stringify(requests).matchAll(ENV_REFERENCE), ([, name]) => name);
  return [...new Set([...keys, ...named])].filter((name) => !name.startsWith(WRITTEN_SECRET));
}
