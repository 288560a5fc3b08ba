import { argumentsOf } from "../../../base/model/calls.ts";
import { asText, isObject, type Json, tryJson } from "../../../base/model/json.ts";
import { clip, count } from "../../../base/model/text.ts";
import type { CallOrigins } from "../../../change/origins_by_step.ts";
import { type Content, h } from "../../markup.ts";
import { someOf } from "../../wording.ts";
import { textView } from "../text.ts";

/** Past this, the rest of a call's arguments share one text, unless they changed. */
const MAX_ARGUMENT_ROWS = 30;
const IN_VIEW = 200;

type Leaf = [path: string, value: Json];

interface Options {
  origins?: CallOrigins;
  /** The paths that differ on the other side. */
  changed: string[];
  /** The characters on the page, of all the arguments together. */
  held: number;
  /** More rows than this start folded. */
  rows: number;
}

/** A row for each argument, so that a long one hides no other. */
export function argumentsView(args: Json | undefined, { origins, changed, held, rows: inView }: Options): Content {
  const leaves = Object.entries(argumentsOf(args)).flatMap(([key, value]) => leavesOf(key, value));
  const paths = new Set(changed);
  const isChanged = ([path]: Leaf) => path.split(".").some((_, i, keys) => paths.has(keys.slice(0, i + 1).join(".")));
  const listed = new Set([...leaves.filter(isChanged), ...leaves].slice(0, MAX_ARGUMENT_ROWS));
  const share = held / Math.max(1, leaves.filter(([, value]) => spelled(value).length > IN_VIEW).length);
  const rows = leaves.filter((leaf) => listed.has(leaf)).map((leaf) => {
    const [path, value] = leaf;
    const text = textView(spelled(value), Math.max(IN_VIEW, share), IN_VIEW);
    return h`<div${isChanged(leaf) && h` class="changed"`}><dt>${clip(path, 120)}</dt><dd>${text}</dd>${
      originView(value, origins?.get(path))
    }</div>`;
  });
  const rest = leaves.filter((leaf) => !listed.has(leaf)).map(([path, value]) => `${path}: ${spelled(value)}`);
  const view = [
    rows.length > 0 && h`<dl class="values">${rows}</dl>`,
    rest.length > 0 && h`<div class="mono">${textView(rest.join("\n"), held, 0)}</div>`,
  ];
  if (rows.length <= inView) return view;
  return h`<details class="fold"><summary>${count(leaves.length, "argument")}</summary>${view}</details>`;
}

/** An empty list or object is a leaf too. */
function leavesOf(path: string, value: Json): Leaf[] {
  const members = isObject(value) || Array.isArray(value) ? Object.entries(value) : [];
  return members.length > 0 ? members.flatMap(([key, member]) => leavesOf(`${path}.${key}`, member)) : [[path, value]];
}

/** Text has quotes only where it could be taken for another kind of value. */
function spelled(value: Json): string {
  if (typeof value !== "string") return value === null ? "null" : asText(value);
  return value === "" || value.length < 30 && tryJson(value) !== undefined ? JSON.stringify(value) : value;
}

/** A flag has no origin worth telling. */
function originView(value: Json, origins: string[] | undefined): Content {
  if (!origins || value === null || typeof value === "boolean") return false;
  if (origins.length === 0) return h`<dd class="origin unseen">not seen earlier</dd>`;
  const names = origins.toReversed().map((origin) => origin.replace(/^tool:/, ""));
  return h`<dd class="origin">from ${someOf(names, 3, (name) => clip(name, 60))}</dd>`;
}
