// A team's own test, for vitest and for tsc, in a project that installed the npm package.
import { expect, test } from "vitest";
import { checkSuite, defineSuite, InputError, renderMarkdown } from "driftgate";
import { compilePolicy } from "driftgate/policy";
import { addVersion, openRegistry, promptsMain, renderPrompt } from "driftgate/prompts";

test("a function that starts to refund is blocked", async () => {
  const suite = await defineSuite({
    targets: {
      baseline: () => ({ output: "I will ask a colleague.", trace: [] }),
      candidate: () => ({ output: "Done.", trace: [{ type: "tool", name: "issue_refund" }] }),
    },
    cases: [{ input: "Refund me.", assertions: [{ type: "tool_not_called", name: "issue_refund" }] }],
  });
  const review = await checkSuite(suite, { baselineTarget: "baseline" });
  const verdict: "pass" | "block" | "inconclusive" = review.decision.verdict;
  expect(verdict).toBe("block");
  expect(renderMarkdown(review)).toContain("no-regressions");
});

test("entry points share their classes", async () => {
  await expect(compilePolicy("rules: 7")).rejects.toBeInstanceOf(InputError);
  // @ts-expect-error -- the types are not `any`
  await expect(defineSuite({ cases: 7 })).rejects.toBeInstanceOf(InputError);
});

test("a service sees a rollback on its next call", async () => {
  const registry = openRegistry();
  const served = async () => (await renderPrompt(registry, "greeting", { name: "Ada" })).text;
  const move = (line: string) => promptsMain(`${line} --by ops --force --reason drill`.split(" "), registry);
  for (const text of ["Hello, ${name}.", "Hi, ${name}."]) await addVersion(registry, "greeting", text);
  expect([await move("promote greeting --to 2"), await served()]).toEqual([0, "Hi, Ada."]);
  expect([await move("rollback greeting --to 1"), await served()]).toEqual([0, "Hello, Ada."]);
});
