import { dump } from "js-yaml";
import type { Policy, RuleSource } from "./types.ts";

/** The effective policy as one that extends nothing. Comments say where each rule and exception is written. */
export function policyYaml({ files, params, variables, rules, exceptions }: Policy): string {
  const yaml = (value: object): string => dump(JSON.parse(JSON.stringify(value)), { lineWidth: 116 });
  const item = (origins: RuleSource[], value: object): string => {
    const places = origins.map(({ file, line }) => `${file}:${line}`).join(", changed by ");
    return `# ${places}\n${yaml([value])}`.replace(/^(?=.)/gm, "  ");
  };
  return [
    `# Made of ${files.join(", ")}\nversion: 1\nextends: []\n`,
    yaml({ params, ...Object.keys(variables).length > 0 && { variables } }),
    "rules:\n",
    ...rules.map(({ origins, ...rule }) => item(origins, rule)),
    exceptions.length > 0 ? "exceptions:\n" : "",
    ...exceptions.map(({ source, ...exception }) => item([source], exception)),
  ].join("");
}
