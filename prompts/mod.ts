/**
 * The prompt registry: immutable, sealed versions of a prompt, and aliases that move between them under checks.
 * Application code renders an alias with {@linkcode renderPrompt}. Another product embeds the commands with
 * {@linkcode promptsMain}, on the files of {@linkcode openRegistry} or on stores of its own.
 *
 * @module
 */
export { type AddOptions, addVersion } from "./add_version.ts";
export { diffVersions, type VersionDiff } from "./diff_versions.ts";
export {
  AliasConflictError,
  EditedPromptVersionError,
  IncompatiblePromptVersionError,
  MissingPromptValueError,
  PromptNotFoundError,
  UnevaluatedPromptVersionError,
} from "./errors.ts";
export { type ExportedPrompt, exportPrompts, type PromptExport } from "./export_prompts.ts";
export { openRegistry } from "./file_registry.ts";
export * from "./inspect.ts";
export { promptsMain } from "./menu.ts";
export { type Moved, type MoveOptions, promotePrompt, rollbackPrompt } from "./move_alias.ts";
export { recordEval } from "./record_eval.ts";
export { type RenderedPrompt, renderPrompt } from "./resolve.ts";
export type * from "./types.ts";
export type { VariableChange } from "./variable_change.ts";
