import assert from "node:assert/strict";
import { digestOffered } from "../../base/model/offered.ts";
import { compareOfferedTools, offeredPromptDiffers, offeredToolsDiffer } from "../../change/offered.ts";

const side = (offered) => ({ outcomes: [{ offered: offered && digestOffered(offered) }] });
const pair = (before, after) => ({ baseline: side(before), candidate: side(after) });
const promptsDiffer = (...sides) => offeredPromptDiffers(pair(...sides.map((system_prompts) => ({ system_prompts }))));

Deno.test("a prompt that was edited, added or removed differs, and one that only tells the date does not", () => {
  assert.ok(promptsDiffer(["Refund for 30 days."], ["Refund for 60 days."]));
  assert.ok(promptsDiffer(["We close at 17:00."], ["We close at 18:00."]));
  assert.ok(promptsDiffer([], ["Be kind."]));
  assert.ok(promptsDiffer(["Triage.", "Refund."], ["Triage.", "Refund anything."]));
  assert.ok(!promptsDiffer(["Triage."], ["Triage.", "Refund."]));
  assert.ok(!promptsDiffer(undefined, ["Be kind."]));
  const moments = [
    "2027-01-02",
    "2027-01-03T09:15:00.123Z",
    "2027-01-03 09:15:00.123456+00:00",
    "Monday, January 4, 2027",
    "5 Feb 2027 at 9:30 AM",
    "1/6/2027",
    crypto.randomUUID(),
  ];
  for (const moment of moments) assert.ok(!promptsDiffer(["Now:\n2026-12-31."], [`Now:\n${moment}.`]), moment);
});

Deno.test("offered tools are compared within each case", () => {
  const offer = (...tools) => ({ system_prompts: ["Triage."], tools });
  const find = { name: "find", description: "Finds.", schema: { type: "object" } };
  const pay = { name: "pay" };
  const perCase = ["Ada", "Bo"].map((name) => offer({ ...find, description: `Finds for ${name}.` }));
  assert.ok(!offeredToolsDiffer(perCase.map((offered) => pair(offered, offered))));
  assert.ok(!offeredToolsDiffer([pair(undefined, offer(find))]));
  assert.ok(!offeredToolsDiffer([pair(offer(find), { system_prompts: ["Triage.", "Refund."], tools: [find, pay] })]));
  for (
    const edited of [offer(find, pay), offer(), offer({ ...find, description: "" }), offer({ ...find, schema: {} })]
  ) {
    assert.ok(offeredToolsDiffer([pair(offer(find), edited)]));
  }
  assert.deepEqual(Object.fromEntries(compareOfferedTools([pair(offer(find), offer({ ...find, schema: {} }, pay))])), {
    find: { in_baseline: true, in_candidate: true, description_changed: false, schema_changed: true },
    pay: { in_baseline: false, in_candidate: true },
  });
});
