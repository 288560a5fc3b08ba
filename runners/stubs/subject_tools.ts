import type { ToolDeclaration } from "../../base/model/target_info.ts";
import type { Exam } from "../../suite/exam/exam.ts";
import { mcpOf, realServerOf } from "../../suite/stubs/stubs.ts";
import { capturesModelCalls } from "../answers.ts";
import type { Environment } from "../environment.ts";
import type { Version } from "../mcp/types.ts";
import type { PrepareOptions, Runner } from "../types.ts";

/** Who answers a subject's tool calls, and what is known of its tools. */
export interface SubjectTools {
  /** It would call its own tools whatever a case's stubs say. */
  ignoresStubs: boolean;
  /** The tools that this commit's target declares, and those of its real server, with an effect for each of these. */
  declaredBy(version: Pick<Exam, "suite" | "target">): Promise<ToolDeclaration[] | undefined>;
  /** Opens a runner whose agent is told where its tools are, and whose replies have the calls that came there. */
  serving(open: (environment: Environment) => Promise<Runner>): Promise<Runner>;
  close(): Promise<void>;
}

/** A change that only drops `mcp` would let the agent fall back on its real tools, so it is served as its base was. */
export async function openSubjectTools(
  own: Version,
  bases: Version[],
  options: PrepareOptions & { wasCaptured?: boolean },
): Promise<SubjectTools> {
  const { kind } = own.target;
  const host = kind === "agent" || kind === "function"
    ? [own, ...bases].find(({ target }) => mcpOf(target))
    : undefined;
  const givesStoredAnswers = options.replay && !capturesModelCalls(own.target);
  const ignoresStubs = !host && kind !== "prompt" && kind !== "trace";
  if (!host || givesStoredAnswers || (options.dry && !options.listsTools)) {
    const served = realServerOf(own.target) && options.replay?.header.target.tools;
    const declaredBy = ({ target }: Pick<Exam, "target">) => Promise.resolve(withServed(target.tools, served));
    return { ignoresStubs, declaredBy, serving: (open) => open(own.environment), close: () => Promise.resolve() };
  }
  const tools = await (await import("../mcp/open_tools.ts")).openTools(host, bases);
  const places = await (await import("../mcp/places.ts")).Places.open(tools, own.environment);
  const { servedRunner } = await import("../mcp/served_runner.ts");
  const wasCaptured = options.wasCaptured || bases.some(({ target }) => "capture" in target && target.capture);
  const doubt = (await import("../mcp/own_tools.ts")).doubtOfOwnTools(own, tools.names, wasCaptured);
  const environment = { ...own.environment, mcpAddress: () => places.lastingAddress() };
  return {
    ignoresStubs,
    declaredBy: async ({ suite, target }) => withServed(target.tools, await tools.annotatedIn(suite)),
    serving: async (open) => servedRunner(await open(environment), places, { asksForIt: host === own, doubt }),
    close: () => places.close(),
  };
}

/** The suite's word on a tool's effect goes before the server's. */
function withServed(declared?: ToolDeclaration[], served?: ToolDeclaration[]): ToolDeclaration[] | undefined {
  if (!served) return declared;
  const tools = new Map<string, ToolDeclaration>(served.map(({ name, effect }) => [name, { name, effect }]));
  for (const tool of declared ?? []) tools.set(tool.name, { ...tools.get(tool.name), ...tool });
  return [...tools.values()];
}
