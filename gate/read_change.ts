import { readText } from "../base/host/files.ts";
import { displayPath } from "../base/host/paths.ts";
import { InputError, refuseNewer } from "../base/model/errors.ts";
import { isObject, tryExact } from "../base/model/json.ts";
import type { Change } from "../change/types.ts";
import { validateChange } from "../change/validate.ts";

const ACTION = "Cannot read change document";

/** Reads and validates a saved change document, or the one inside a saved decision or stored check. */
export function readChange(path: string): Change {
  const file = displayPath(path);
  const text = readText(path, "change document");
  const saved = tryExact(text);
  const help = 'save one with "driftgate diff A B -o decision.json"';
  const failure = (reason: string): InputError => new InputError({ file, message: `${ACTION}: ${reason}`, help });
  if (!isObject(saved)) throw failure("it is not one whole, valid JSON object");
  const change = isObject(saved.change) ? saved.change : saved;
  if (change.schema === undefined) throw failure("it is neither a change document nor a decision");
  refuseNewer(ACTION, { file }, "schema", change.schema, 1);
  const source = {
    file,
    value: saved,
    // The document is often one long line, so a path says more than a position.
    locate: (path: readonly (string | number)[]) => ({ file: `${file} at ${path.join(".")}` }),
  };
  return withPublicNames(validateChange(change, source, ACTION, change === saved ? [] : ["change"]));
}

/** The first version did not say which ids were made from input, so there only their form tells. */
export function withPublicNames(change: Change): Change {
  if (change.cases.some(({ public_name }) => public_name !== undefined)) return change;
  const cases = change.cases.map((one, index) =>
    /-[0-9a-f]{8}(-\d+)?$/.test(one.id) ? { ...one, public_name: `case ${index + 1}` } : one
  );
  return { ...change, cases };
}
