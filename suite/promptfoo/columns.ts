import { fingerprint } from "../../base/model/digest.ts";
import { canonicalJson } from "../../base/model/json.ts";
import type { Problems } from "../problems.ts";
import type { Suite } from "../types.ts";
import type { ConfigNode } from "./config_node.ts";
import type { Test } from "./layers.ts";
import { refuseOverLimit } from "./limits.ts";
import { promptEntries, readPrompts } from "./prompts.ts";
import type { ConfigEnvironment } from "./secrets.ts";
import { isSimulatedUser } from "./simulated_user.ts";
import { allowed, type Column, readProviders, targetOf, type TargetOptions, withTypeableNames } from "./targets.ts";

/** A column for each prompt × provider that the config lists. */
export async function listedColumns(
  config: ConfigNode,
  environment: ConfigEnvironment,
  options: TargetOptions & { registry?: string },
  problems: Problems,
): Promise<Column[]> {
  const listed = config.get(config.get("providers").value === undefined ? "targets" : "providers");
  const entries = promptEntries(config.get("prompts"));
  if (listed.items().length === 0) listed.fail("it has no provider", 'add "providers", like [echo]');
  if (entries.length === 0) config.get("prompts").fail("it has no prompt", 'add "prompts", like ["{{question}}"]');
  const read = await Promise.all(
    entries.map((entry, index) => readPrompts(entry, index, environment, options.registry).catch(problems.record)),
  );
  const prompts = withTypeableNames(read.flatMap((found) => found ?? []));
  const providers = withTypeableNames(
    listed.items().flatMap((item) => problems.attempt(() => readProviders(item, environment)) ?? []),
  );
  environment.providers.push(...providers);
  refuseOverLimit(1, prompts.length * providers.length, listed);
  const labelOf = (prompt: string, provider: string): string => {
    if (providers.length === 1) return prompt;
    return prompts.length === 1 ? provider : `${prompt}@${provider}`;
  };
  return providers.flatMap((provider) =>
    problems.attempt(() =>
      allowed(provider.entry.get("prompts"), prompts).map((prompt): Column => {
        const label = labelOf(prompt.name, provider.name);
        return { prompt, provider, target: targetOf(label, prompt, provider, environment, options) };
      })
    ) ?? []
  );
}

/** The columns of a config: those that it lists, and more for tests that bring their own provider or model settings. */
export class Columns {
  readonly all: Column[];
  /** Those that were added, by what they run. */
  readonly #byContent = new Map<string, Column>();

  constructor(readonly listed: Column[], readonly environment: ConfigEnvironment, readonly options: TargetOptions) {
    this.all = [...listed];
  }

  /** Where each stands in the matrix. One with a test's own provider stands outside it. */
  get headings(): Suite["matrix"] {
    return new Map(this.all.flatMap(({ target, prompt, provider }) => {
      const listed = this.listed.find((column) => column.prompt === prompt && column.provider === provider);
      if (!listed) return [];
      const settings = target.label.slice(listed.target.label.length);
      return [[target.label, [
        {
          name: prompt.name,
          numbered: prompt.numbered,
          content: fingerprint("prompt" in target && target.prompt?.text),
        },
        { name: provider.name, content: fingerprint([provider.id, provider.entry.get("config").value]) },
        { name: settings, content: settings },
      ]]];
    }));
  }

  /** The columns in which a test runs, unless those are simply the listed ones. */
  of(test: Test): Column[] | undefined {
    const [prompts, providers] = [test.field("prompts"), test.field("providers")];
    const own = test.field(isSimulatedUser(test.field("provider")) ? "" : "provider");
    const settings = test.ownModelSettings();
    if ([prompts, providers, own, ...settings].every(({ value }) => value === undefined)) return undefined;
    const somePrompts = allowed(prompts, this.listed.map(({ prompt }) => prompt));
    const someProviders = allowed(providers, this.listed.map(({ provider }) => provider));
    const chosen = this.listed.filter(({ prompt, provider }) =>
      somePrompts.includes(prompt) && someProviders.includes(provider)
    );
    if (own.value === undefined && settings.length === 0) return chosen;
    return [...new Set(chosen.map((column) => this.#varied(column, own, settings)))];
  }

  #varied(column: Column, own: ConfigNode, settings: ConfigNode[]): Column {
    const { prompt } = column;
    const [provider] = own.value === undefined ? [column.provider] : readProviders(own, this.environment);
    const options = { ...this.options, settings: [...this.options.settings, ...settings] };
    const target = targetOf(column.target.label, prompt, provider, this.environment, options);
    const content = canonicalJson({ ...target, label: prompt.name });
    if (content === canonicalJson({ ...column.target, label: prompt.name })) return column;

    return this.#byContent.getOrInsertComputed(content, () => {
      // Named by keys and not by values, so that a target is still compared with itself after an edit.
      const keys = new Set(settings.flatMap((layer) => layer.keys()));
      const start = own.value === undefined ? [target.label] : [prompt.name, withTypeableNames([provider])[0].name];
      const name = [...start, ...keys].join("+");
      const isTaken = (label: string): boolean => this.all.some((other) => other.target.label === label);
      let label = name;
      for (let copy = 2; isTaken(label); copy++) label = `${name}-${copy}`;
      const added = { prompt, provider, target: { ...target, label } };
      refuseOverLimit(1, this.all.push(added), provider.entry);
      return added;
    });
  }
}
