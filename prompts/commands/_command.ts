import type { Command, Flags, Invocation, Result } from "../../base/cli/command.ts";
import type { Registry } from "../types.ts";

/** A command that is handed the stores that it works on. */
export interface RegistryCommand<F extends Flags = Flags> extends Omit<Command<F>, "run"> {
  run(invocation: Invocation<F>, registry: Registry): Promise<Result>;
}

/** Gives `run` the types of the flags. */
export function registryCommand<const F extends Flags>(definition: RegistryCommand<F>): RegistryCommand {
  return definition as unknown as RegistryCommand;
}
