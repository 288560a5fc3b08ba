import { basename, dirname } from "node:path";
import type * as v from "valibot";
import { exists, isFolder, namesIn, readText } from "../base/host/files.ts";
import { absolutePath, displayPath } from "../base/host/paths.ts";
import { parseShape } from "../base/lang/shape.ts";
import type { Path, Source } from "../base/lang/yaml.ts";
import { InputError, type Position } from "../base/model/errors.ts";
import { nearest } from "../base/model/nearest.ts";
import { withLineFeeds } from "../base/model/text.ts";
import { LOADING } from "./problems.ts";

/** One value of a suite or dataset, such as a target or a case, and where it was written. */
export class Part {
  constructor(readonly source: Source, readonly path: Path, readonly value: unknown) {}

  static of(source: Source): Part {
    return new Part(source, [], source.value);
  }

  /** The part under a key or index. Its value is `undefined` when there is none. */
  get(step: string | number): Part {
    return new Part(this.source, [...this.path, step], (this.value as Record<string, unknown> | undefined)?.[step]);
  }

  /** The items of a list; none for any other value. */
  items(): Part[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.get(index)) : [];
  }

  locate(part?: "key" | number): Position {
    return this.source.locate(this.path, part);
  }

  parse<T>(shape: v.GenericSchema<unknown, T>): T {
    return parseShape(shape, this.source, LOADING, this.path, this.value ?? null);
  }

  fail(reason: string, help?: string, part?: "key" | number): never {
    throw new InputError({ ...this.locate(part), message: `${LOADING}: ${reason}`, help });
  }

  /** Reads a file that this part names. If there is none, the mistake is here and not in that file. */
  readFile(path: string, what: string): string {
    if (!exists(path)) this.fail(`the ${what} ${displayPath(path)} does not exist`, helpForMissing(path));
    return withLineFeeds(readText(path, what));
  }
}

export function helpForMissing(path: string): string {
  const close = nearest(basename(path), isFolder(dirname(path)) ? namesIn(dirname(path)) : []);
  return close ? `did you mean "${close}"?` : "a path starts from the file that names it";
}

/** The absolute paths of the files in which these parts are written. */
export function sourceFiles(parts: Part[]): string[] {
  return Array.from(new Set(parts.map(({ source }) => source.file)), (file) => absolutePath(file));
}
