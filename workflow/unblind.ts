import * as v from "valibot";
import { exists, readText } from "../base/host/files.ts";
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

const KEY_FILE = v.object({ ...KEY.entries, earlier: v.optional(v.array(KEY), []) });

const SAVED = v.object({
  review: v.string(),
  preferences: v.array(v.object({ id: v.string(), choice: v.picklist(["a", "b", "tie"]) })),
});

/** One person's file, and the key of the page that it is from. */
interface Saved {
  file: string;
  key: BlindKey;
  votes: Vote[];
}

/** Counts the choices that people saved from blind reviews of two runs. A file that is named twice counts once. */
export function unblind(files: string[], keyFiles: string[], alpha: number): Preferences {
  const known = keyFiles.flatMap(readKeys);
  const saved = [...new Set(files.map((file) => absolutePath(file)))].map((file) => votesIn(file, known));
  const runsOf = ({ key: { runs } }: Saved) => `${runs.baseline.run_id} and ${runs.candidate.run_id}`;
  const other = saved.find((one) => runsOf(one) !== runsOf(saved[0]));
  if (other) {
    throw new InputError({
      file: displayPath(other.file),
      message: `Cannot count these reviews together: this one is of ${runsOf(other)}, not ${runsOf(saved[0])}`,
      help: "count each pair of runs by itself",
    });
  }
  return countPreferences([...new Set(saved.map(({ key }) => key))], saved.flatMap(({ votes }) => votes), alpha);
}

/** The text of a key file with a new key. It keeps those that it had, since people may still hold their pages. */
export function withNewKey(file: string, key: BlindKey): string {
  const earlier = exists(file) && readText(file, "key").trim() ? readKeys(file) : undefined;
  return `${JSON.stringify({ ...key, earlier }, null, 2)}\n`;
}

function readKeys(file: string): BlindKey[] {
  const source = read(file, "key", "runs", "give --key the .key.json file that was written beside the page");
  const { earlier, ...newest } = parseShape(KEY_FILE, source, "Cannot read key");
  return [newest, ...earlier];
}

function votesIn(file: string, keys: BlindKey[]): Saved {
  const source = read(file, "preferences", "preferences", 'name a file that the page\'s "Save preferences" downloaded');
  const { review, preferences } = parseShape(SAVED, source, "Cannot read preferences");
  const failure = (path: Path, reason: string, help: string) =>
    new InputError({ ...source.locate(path), message: `Cannot unblind preferences: ${reason}`, help });
  const key = keys.find((key) => key.review === review);
  if (!key) {
    const help = "give --key the .key.json file that was written beside that page";
    throw failure(["review"], "they were saved from another page than the key's", help);
  }
  const open = new Map(key.cases.map((one) => [one.id, one]));
  const votes = preferences.map(({ id, choice }, index): Vote => {
    const shown = open.get(id);
    if (!shown) {
      const reason = key.cases.some((one) => one.id === id) ? "has two choices" : "was not on the page";
      throw failure(["preferences", index, "id"], `case "${clip(id, 80)}" ${reason}`, "save them from the page again");
    }
    open.delete(id);
    return { id, side: choice === "tie" ? choice : shown[choice] };
  });
  return { file, key, votes };
}

/** `field` tells this kind of file from the page, the key or the choices, with which it is easily mixed up. */
function read(file: string, what: string, field: string, help: string): Source {
  const text = readText(file, what);
  if (new RegExp(`"${field}"\\s*:`).test(text)) return parseYaml(text, displayPath(file));
  throw new InputError({ file: displayPath(file), message: `Cannot read ${what}: the file has no "${field}"`, help });
}
