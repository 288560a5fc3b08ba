import type { Path, Source } from "../base/lang/yaml.ts";
import type { Diagnostic, Position } from "../base/model/errors.ts";
import { nearest, suggest } from "../base/model/nearest.ts";
import { isPack } from "../base/model/text.ts";
import type { Layer } from "./layers.ts";
import type { RuleSpec } from "./shape.ts";
import type { Exception, RuleSource } from "./types.ts";

const MAX_RULES = 1_000;
const MAX_VARIABLES = 200;

/** Finds where a value, or an offset into its text, is written. */
export type Locate = (part?: "key" | number) => Position;

export interface MergedRule {
  spec: RuleSpec & { require: string };
  /** Where each field was last given. */
  places: Partial<Record<keyof RuleSpec, Locate>>;
  /** Where the rule is defined, then each place that changes it. */
  origins: RuleSource[];
}

export interface Merged {
  variables: Map<string, { text: string; locate: Locate }>;
  rules: MergedRule[];
  exceptions: Exception[];
}

/** Lays each layer over those before it. What is wrong goes to `problems`. */
export function mergeLayers(layers: Layer[], problems: Diagnostic[]): Merged {
  const variables: Merged["variables"] = new Map();
  const rules = new Map<string, MergedRule>();
  const refuse = (at: Position, reason: string, help?: string): void =>
    void problems.push({ ...at, message: `Cannot load policy: ${reason}`, help });

  for (const { source, spec } of layers) {
    for (const [name, text] of Object.entries(spec.variables ?? {})) {
      const locate = locator(source, ["variables", name]);
      if (variables.size === MAX_VARIABLES && !variables.has(name)) {
        refuse(locate("key"), `it has over ${MAX_VARIABLES} variables`, "use fewer");
        break;
      }
      variables.set(name, { text, locate });
    }
    const seen = new Set<string>();
    for (const [index, given] of (spec.rules ?? []).entries()) {
      const places = Object.fromEntries(Object.keys(given).map((key) => [key, locator(source, ["rules", index, key])]));
      const inherited = rules.get(given.id);
      const require = given.require ?? inherited?.spec.require;
      if (rules.size === MAX_RULES && !inherited) {
        refuse(places.id(), `it has over ${MAX_RULES} rules`, 'let one rule with "each" do the work of many');
        break;
      } else if (seen.has(given.id)) refuse(places.id(), `rule "${given.id}" is here twice`, "rename or remove one");
      else if (require === undefined) {
        const close = nearest(given.id, rules.keys());
        const help = close ? `did you mean "${close}"?` : 'add "require", with CEL that must be true';
        refuse(places.id(), `rule "${given.id}" has no "require" and changes no inherited rule`, help);
      } else {
        rules.set(given.id, {
          spec: { ...inherited && inheritedFields(inherited, given), ...given, require },
          places: { ...inherited?.places, ...places },
          origins: [...inherited?.origins ?? [], sourceOf(places.id())],
        });
      }
      seen.add(given.id);
    }
  }

  const exceptions = layers.flatMap(({ source, spec }) =>
    (spec.exceptions ?? []).map((exception, index) => {
      const at = source.locate(["exceptions", index, "rule"]);
      if (!rules.has(exception.rule)) {
        refuse(
          at,
          `an exception names rule "${exception.rule}", which does not exist`,
          suggest(exception.rule, rules.keys()),
        );
      }
      return { ...exception, source: sourceOf(at) };
    })
  );
  return { variables, rules: [...rules.values()], exceptions };
}

/** A pack's message describes the pack's condition, and not one that replaces it. */
function inheritedFields({ spec, places }: MergedRule, given: RuleSpec): RuleSpec {
  const { message: _, ...others } = spec;
  const replacesCondition = given.require !== undefined || given.each !== undefined;
  return replacesCondition && places.message && isPack(places.message().file) ? others : spec;
}

function locator(source: Source, path: Path): Locate {
  return (part) => source.locate(path, part);
}

function sourceOf({ file, line = 1 }: Position): RuleSource {
  return { file, line };
}
