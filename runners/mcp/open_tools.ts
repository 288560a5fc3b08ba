import { InputError } from "../../base/model/errors.ts";
import { suggest } from "../../base/model/nearest.ts";
import type { ToolDeclaration } from "../../base/model/target_info.ts";
import { realServerOf } from "../../suite/stubs/stubs.ts";
import type { Case, McpServer, Suite } from "../../suite/types.ts";
import { StubbedTools } from "../stubs/stubbed_tools.ts";
import { type Authority, refusalOf } from "./permission.ts";
import { annotatedEffect, RealServer } from "./real_server.ts";
import { SampleServer } from "./sample_server.ts";
import type { Tool, Version } from "./types.ts";

/** The tools that an agent is served. */
export interface Tools {
  names: string[];
  /** A real server's tools, with the effects that their annotations give. A base commit asks its own server. */
  annotatedIn(suite: Suite): Promise<ToolDeclaration[] | undefined>;
  forSample(testCase: Pick<Case, "stubs" | "spare_stubs">): Promise<SampleServer>;
}

/** Finds the tools of a target that has `mcp`. No call reaches a real server that any of `bases` would keep from it. */
export async function openTools(own: Version, bases: Version[] = []): Promise<Tools> {
  const authority = authorityOf(own);
  const { server } = authority;
  const others = bases.filter(({ suite }) => suite !== own.suite);
  const ofBases = new Map(
    others.map((base): [Suite, Authority] => [base.suite, { ...authorityOf(base), isBase: true }]),
  );
  async function annotatedIn(suite: Suite): Promise<ToolDeclaration[] | undefined> {
    const upstream = await (ofBases.get(suite) ?? authority).server?.open();
    return upstream?.listing.tools.map((tool) => ({ name: tool.name, effect: annotatedEffect(tool) }));
  }

  if (!server) {
    const listing = { tools: authority.declared.map(definitionOf) };
    return {
      names: listing.tools.map(({ name }) => name),
      annotatedIn,
      forSample: async ({ stubs }) => new SampleServer({ listing, stubs: await StubbedTools.open(stubs) }),
    };
  }
  const { listing, session } = await server.open();
  const names = listing.tools.map(({ name }) => name);
  refuseUnknownTools(own, server.settings, names);
  const authorities = [authority, ...ofBases.values()];
  return {
    names,
    annotatedIn,
    async forSample({ stubs, spare_stubs: spare }) {
      const real = { session: session(), refusalOf: (tool: string) => refusalOf(tool, server, authorities) };
      return new SampleServer({ listing, stubs: await StubbedTools.open(stubs), spare, real });
    },
  };
}

function authorityOf({ suite, target, environment }: Version): Authority {
  // A commit that lacks the target is given another's in its place, whose word is not that commit's.
  if (!suite.targets.includes(target)) return { declared: suite.targets.flatMap(({ tools = [] }) => tools) };
  const settings = realServerOf(target);
  return { declared: target.tools ?? [], server: settings && new RealServer(settings, target.label, environment) };
}

function definitionOf({ name, description, args_schema, effect }: ToolDeclaration): Tool {
  const annotations = effect && { readOnlyHint: effect === "read", openWorldHint: effect === "external" };
  return { name, description, inputSchema: { ...args_schema, type: "object" }, annotations };
}

function refuseUnknownTools({ suite, target }: Version, { live = [] }: McpServer, names: string[]): void {
  const used = new Set(
    suite.cases.filter(({ targets }) => targets?.includes(target.label) ?? true)
      .flatMap(({ stubs = {} }) => Object.keys(stubs)),
  );
  const stubbed = [...suite.undeclared_stubs ?? []].filter(([tool]) => used.has(tool));
  const named = [
    ...stubbed.map(([tool, at]) => ({ tool, at, use: "there is a stub for" })),
    ...live.map((tool) => ({ tool, at: { file: suite.file }, use: '"live" lists' })),
  ];
  const problems = named.filter(({ tool }) => !names.includes(tool)).map(({ tool, at, use }) => ({
    ...at,
    message: `Cannot run target "${target.label}": ${use} "${tool}", and its MCP server has no such tool`,
    help: suggest(tool, names),
  }));
  if (problems.length > 0) throw new InputError(problems);
}
