import * as v from "valibot";
import { fields } from "../base/lang/shape.ts";
import { filledText } from "../base/lang/value_shapes.ts";
import { isObject, type JsonObject } from "../base/model/json.ts";
import { amount, type AssertionKind } from "./kind.ts";
import { ASSERTION_KINDS, parseType } from "./kinds.ts";
import type { AssertionSpec } from "./types.ts";

type Shape = v.GenericSchema<unknown, AssertionSpec>;

/** One assertion of any type. The shape is picked by `type`, and built when it is first needed. */
export const assertionShape: Shape = v.lazy((input) => {
  const name = isObject(input) && typeof input.type === "string" ? parseType(input.type).name : "";
  if (Object.hasOwn(TYPES, name)) return shapes[name] ??= checked(name);
  return anyType ??= v.variant("type", Object.keys(TYPES).map(fieldsOf)) as unknown as Shape;
});

const TYPES: Record<string, Pick<AssertionKind, "fields" | "problem">> = {
  ...ASSERTION_KINDS,
  assert_set: { fields: { assert: v.pipe(v.array(assertionShape), v.nonEmpty()), threshold: v.optional(amount) } },
};

const shapes: Record<string, Shape> = {};
let anyType: Shape | undefined;

function fieldsOf(name: string) {
  const spellings = [name, `not_${name}`].flatMap((type) => [type, type.replaceAll("_", "-")]);
  return fields({
    type: v.picklist([...new Set(spellings)]),
    ...TYPES[name].fields,
    critical: v.optional(v.boolean()),
    weight: v.optional(amount),
    transform: v.optional(filledText),
    metric: v.optional(v.string()),
  });
}

function checked(name: string): Shape {
  const { problem } = TYPES[name];
  if (!problem) return fieldsOf(name) as Shape;
  const coherent = v.rawCheck<AssertionSpec>(({ dataset, addIssue }) => {
    const message = !dataset.issues && problem(dataset.value as JsonObject);
    if (message) addIssue({ message: `in ${name}, ${message}` });
  });
  return v.pipe(fieldsOf(name) as Shape, coherent);
}
