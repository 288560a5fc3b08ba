import * as v from "valibot";
import { readText } from "../base/host/files.ts";
import { absolutePath, displayPath } from "../base/host/paths.ts";
import { parseShape } from "../base/lang/shape.ts";
import { parseYaml, type Path, type Source } from "../base/lang/yaml.ts";
import { InputError } from "../base/model/errors.ts";
import { clip } from "../base/model/text.ts";
import { type BlindKey, countPreferences, type Preferences, type Vote } from "../change/preferences.ts";

const SIDE = v.picklist(["baseline", "candidate"]);
const RUN = v.object({ run_id: v.string(), target: v.string() });

const KEY = v.object({
  format: v.literal(1),
  review: v.string(),
  runs: v.object({ baseline: RUN, candidate: RUN }),
  cases: v.array(v.object({ id: v.string(), a: SIDE, b: SIDE })),
  slices: v.optional(v.array(v.object({ id: v.string(), cases: v.array(v.string()) }))),
});

const SAVED = v.object({
  review: v.string(),
  preferences: v.array(v.object({ id: v.string(), choice: v.picklist(["a", "b", "tie"]) })),
});

/** Counts the choices that people saved from blind reviews of two runs. A file that is named twice counts once. */
export function unblind(files: string[], keyFiles: string[], alpha: number): Preferences {
  const keys = keyFiles.map((file) => {
    const source = read(file, "key", "runs", "give --key the .key.json file that was written beside the page");
    return parseShape(KEY, source, "Cannot read key");
  });
  const runsOf = ({ runs }: BlindKey) => `${runs.baseline.run_id} and ${runs.candidate.run_id}`;
  const other = keys.findIndex((key) => runsOf(key) !== runsOf(keys[0]));
  if (other >= 0) {
    throw new InputError({
      file: keyFiles[other],
      message: `Cannot count these reviews together: this one is of ${runsOf(keys[other])}, not ${runsOf(keys[0])}`,
      help: "count each pair of runs by itself",
    });
  }
  const votes = [...new Set(files.map((file) => absolutePath(file)))].flatMap((file) => votesIn(file, keys));
  return countPreferences(keys, votes, alpha);
}

function votesIn(file: string, keys: BlindKey[]): Vote[] {
  const source = read(file, "preferences", "preferences", 'name a file that the page\'s "Save preferences" downloaded');
  const { review, preferences } = parseShape(SAVED, source, "Cannot read preferences");
  const failure = (path: Path, reason: string, help: string) =>
    new InputError({ ...source.locate(path), message: `Cannot unblind preferences: ${reason}`, help });
  const key = keys.find((key) => key.review === review);
  if (!key) {
    const help = "give --key the key that was written with that page; each --blind shuffles anew";
    throw failure(["review"], "they were saved from another page than the key's", help);
  }
  const open = new Map(key.cases.map((one) => [one.id, one]));
  return preferences.map(({ id, choice }, index) => {
    const shown = open.get(id);
    if (!shown) {
      const reason = key.cases.some((one) => one.id === id) ? "has two choices" : "was not on the page";
      throw failure(["preferences", index, "id"], `case "${clip(id, 80)}" ${reason}`, "save them from the page again");
    }
    open.delete(id);
    return { id, side: choice === "tie" ? choice : shown[choice] };
  });
}

/** `field` tells this kind of file from the page, the key or the choices, with which it is easily mixed up. */
function read(file: string, what: string, field: string, help: string): Source {
  const text = readText(file, what);
  if (new RegExp(`"${field}"\\s*:`).test(text)) return parseYaml(text, displayPath(file));
  throw new InputError({ file: displayPath(file), message: `Cannot read ${what}: the file has no "${field}"`, help });
}
