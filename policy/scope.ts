import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import { newEnvironment } from "../base/lang/cel.ts";
import type { Change, SampleSummary } from "../change/types.ts";
import type { Budget } from "./budget.ts";
import {
  DOCUMENT_FIELDS,
  type Field,
  type Fields,
  RECORD_FIELDS,
  registerDocument,
  registerRecord,
} from "./document_types.ts";
import { registerFunctions } from "./functions.ts";
import type { Param } from "./params.ts";
import { BINDINGS, type Collection } from "./shape.ts";
import { View } from "./views.ts";

/** What an expression may name. */
export interface Scope {
  environment: Environment;
  names: Fields;
  /** The fields of each record type, `Params` and `Variables` among them. */
  records: Map<string, Fields>;
  budget: Budget;
}

/** The values of a scope's names. */
export type Values = Record<string, unknown>;

export interface Variable extends Field {
  ast?: ASTNode;
  run(values: Values): unknown;
}

class Params {}
class Variables {}

let documentEnvironment: Environment | undefined;

/** The change document, `now`, and a policy's parameters and variables. */
export function policyScope(params: Fields, variables: Fields, budget: Budget): Scope {
  if (!documentEnvironment) {
    documentEnvironment = newEnvironment();
    registerDocument(documentEnvironment);
    registerFunctions(documentEnvironment);
  }
  const environment = documentEnvironment.clone();
  registerRecord(environment, "Params", Params, params);
  registerRecord(environment, "Variables", Variables, variables);
  const records = new Map([...RECORD_FIELDS, ["Params", params], ["Variables", variables]]);
  return withNames({ environment, names: DOCUMENT_FIELDS, records, budget }, {
    now: "google.protobuf.Timestamp",
    params: "Params",
    variables: "Variables",
  });
}

/** The scope of a rule with `each`. */
export function itemScope(scope: Scope, each: Collection): Scope {
  const list = DOCUMENT_FIELDS.get(each === "groups" ? "slices" : each)!.type;
  return withNames(scope, { [BINDINGS[each]]: list.slice("list<".length, -1) });
}

function withNames(scope: Scope, types: Record<string, string>): Scope {
  const environment = scope.environment.clone();
  const names = new Map(scope.names);
  for (const [name, type] of Object.entries(types)) {
    environment.registerVariable(name, type);
    names.set(name, { type });
  }
  return { ...scope, environment, names };
}

/** Each part of the document is converted, and each variable computed, once and only if something reads it. */
export function valuesOf(
  change: Change,
  now: Date,
  params: Map<string, Param>,
  variables: Map<string, Variable>,
): Values {
  const values: Values & Record<"params" | "variables", object> = {
    now,
    params: new Params(),
    variables: new Variables(),
  };
  const converted = ({ convert }: Field, value: unknown): unknown => convert ? convert(value as never) : value;
  for (const [name, field] of DOCUMENT_FIELDS) {
    lazy(values, name, () => {
      const value = converted(field, change[name as keyof Change] ?? []);
      if (name.endsWith("calls")) View.linkCalls(value as View[]);
      if (name.endsWith("samples")) {
        View.linkSamples(value as View[], values[name.replace("samples", "calls")] as View[]);
      }
      return value;
    });
  }
  for (const [name, param] of params) lazy(values.params, name, () => converted(param, param.value));
  for (const [name, variable] of variables) lazy(values.variables, name, () => variable.run(values));
  return values;
}

export function itemsOf(values: Values, each: Collection): object[] {
  if (each === "groups") return [values.summary as object, ...values.slices as object[]];
  // A sample that crashed before anything was recorded counts against `max_errors`, and has nothing to judge.
  const isBlank = (sample: SampleSummary): boolean => sample.passed === undefined && !!sample.unknown_fields;
  if (each === "samples") return (values.samples as SampleSummary[]).filter((sample) => !isBlank(sample));
  return values[each] as object[];
}

function lazy(holder: object, name: string, compute: () => unknown): void {
  let result: { value?: unknown; error?: unknown } | undefined;
  const get = (): unknown => {
    try {
      result ??= { value: compute() };
    } catch (error) {
      result = { error };
    }
    if (result.error) throw result.error;
    return result.value;
  };
  Object.defineProperty(holder, name, { get, enumerable: true });
}
