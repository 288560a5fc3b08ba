import { resolve, sep } from "node:path";
import { InputError } from "../../base/model/errors.ts";
import { asText, valueAt } from "../../base/model/json.ts";
import type { Case, TraceTarget } from "../../suite/types.ts";

const PLACEHOLDER = /\{\{\s*(.*?)\s*\}\}/;
const LEAVES_FOLDER = /^[\\/]|(^|[\\/])\.\.([\\/]|$)/;

/** Gives each case's file, or nothing if `file` is the same for all. No case leads out of the folder that it names. */
export function compileTracePath({ file, label }: TraceTarget, dir: string): ((testCase: Case) => string) | undefined {
  const first = file.search(PLACEHOLDER);
  if (first < 0) return undefined;
  const fixed = /^(.*[\\/])?/.exec(file.slice(0, first))![0];
  const folder = resolve(dir, fixed) + sep;
  const parts = file.slice(fixed.length).split(PLACEHOLDER).map((part, index): (testCase: Case) => string => {
    if (index % 2 === 0) return () => part;
    if (part === "case.id") return (testCase) => testCase.id;
    if (!part.startsWith("variables.")) {
      const message = `Cannot open target "${label}": its file holds the unknown placeholder {{${part}}}`;
      throw new InputError({ message, help: "use {{case.id}} or {{variables.NAME}}" });
    }
    return (testCase) => {
      const value = valueAt(testCase, part);
      if (value === undefined) throw new Error(`Cannot name the trace file: the case has no value for {{${part}}}`);
      return asText(value);
    };
  });
  return (testCase) => {
    let name = "";
    for (const part of parts) name += part(testCase);
    if (LEAVES_FOLDER.test(name)) {
      throw new Error(`Cannot read trace "${name}": it leads out of the folder "${fixed || "."}"`);
    }
    return folder + name;
  };
}
