import { compileAssertion } from "../../assertions/compile.ts";
import { inTurn } from "../../assertions/in_turn.ts";
import type { Assertion, AssertionSpec } from "../../assertions/types.ts";
import { variable } from "../../base/host/environment.ts";
import type { ScriptedTurn } from "../../base/model/conversation.ts";
import { asText, canonicalJson } from "../../base/model/json.ts";
import type { UnnamedCase } from "../case_ids.ts";
import { MAX_TURNS } from "../conversation_shape.ts";
import type { Case, Prompt } from "../types.ts";
import type { Test } from "./layers.ts";
import type { Column } from "./targets.ts";

/** One case of a test, before it has its id. */
export interface Built {
  testCase: Case;
  naming: UnnamedCase;
  test: Test;
}

function readsHistory({ text, script }: Prompt): boolean {
  return (script ? /\b_conversation\b/ : /\{[{%][^}]*\b_conversation\b/).test(text);
}

/**
 * Where a prompt reads `_conversation`, the tests that share a `conversationId` depend on each other. They become the
 * turns of one case, which takes the place of the first.
 */
export async function joinConversations(built: Built[], columns: Column[]): Promise<Built[]> {
  const readers = columns.map(({ target }) => target).filter((one) => "prompt" in one && readsHistory(one.prompt!));
  if (readers.length === 0 || /^(1|true|yes)$/i.test(variable("PROMPTFOO_DISABLE_CONVERSATION_VAR") ?? "")) {
    return built;
  }
  const isRead = ({ testCase }: Built): boolean =>
    readers.some(({ label }) => testCase.targets?.includes(label) ?? true);
  const later = new Set<Built>();
  // Tests without the id are one conversation too, and each `config` of a scenario has its own.
  const threads = Map.groupBy(built, (one) => threadOf(one) ?? one.test.scenario);
  for (const thread of threads.values()) {
    if (!thread.some((one) => isRead(one) && !forgets(one))) continue;
    await joinThread(thread);
    for (const one of thread.slice(1)) later.add(one);
  }
  return built.filter((one) => !later.has(one));
}

function threadOf({ testCase: { metadata: { conversationId = null } } }: Built): string | undefined {
  return conversationId === null ? undefined : asText(conversationId);
}

function forgets({ test }: Built): boolean {
  return test.option("disableConversationVar").value === true;
}

async function joinThread(thread: Built[]): Promise<void> {
  const [first] = thread;
  const split = 'give the tests of each conversation their own "metadata.conversationId"';
  thread[MAX_TURNS]?.test.node.fail(
    `this conversation has ${thread.length} turns, and the limit is ${MAX_TURNS}`,
    split,
  );
  for (const { testCase, test } of thread) {
    if (testCase.conversation) {
      test.field("provider").unsupported('a simulated user with a prompt that reads "_conversation"');
    }
    if (testCase.output !== undefined) test.field("providerOutput").unsupported('"providerOutput" in a conversation');
    if (settingOf(testCase) !== settingOf(first.testCase)) {
      test.node.unsupported(
        "a conversation whose tests differ in their providers, prompts, options or transform",
        split,
      );
    }
  }
  const assertions = await Promise.all(thread.map(assertionsOf));
  Object.assign(first.testCase, {
    conversation: { turns: thread.map(turnOf) },
    assertions: assertions.flatMap((ofTurn, index) => ofTurn.map((one) => inTurn(one, index + 1))),
    threshold: undefined,
    metadata: Object.assign({}, ...thread.map(({ testCase }) => testCase.metadata).reverse()),
  });
  first.naming.id ??= threadOf(first) || undefined;
}

function settingOf({ targets, transform }: Case): string {
  return canonicalJson([targets, transform]);
}

/** A test's `threshold` weighs only its own assertions, as a set does. */
async function assertionsOf({ testCase: { assertions, threshold }, test }: Built): Promise<Assertion[]> {
  if (threshold === undefined || assertions.length === 0) return assertions;
  const set = { type: "assert_set", threshold, assert: assertions.map(({ spec }) => spec) };
  return [await compileAssertion(set as AssertionSpec, test.node.dir)];
}

function turnOf(one: Built): ScriptedTurn {
  const { variables, prefix, suffix, own } = one.testCase;
  // A variable of that name would hide the earlier turns.
  for (const values of [variables, own!.variables]) {
    if (forgets(one)) values._conversation ??= [];
    else delete values._conversation;
  }
  return { variables, prefix, suffix, own };
}
