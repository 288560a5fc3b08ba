import * as v from "valibot";
import { command } from "../base/cli/command.ts";
import { InputError } from "../base/model/errors.ts";
import { clip, count } from "../base/model/text.ts";
import { day } from "../policy/shape.ts";
import { type Accepted, acceptFindings } from "../workflow/accept_findings.ts";
import { STORE_FLAG } from "./_flags.ts";

const MAX_SHOWN = 20;

export default command({
  details: "Each waiver is for one rule and one subject. Where the suite has no policy file, it starts one.",
  flags: {
    reason: { type: "string", value: "TEXT", required: true, help: "Why the change is intended" },
    rule: { type: "list", value: "ID", help: "Only the findings of this rule" },
    subject: { type: "list", value: "S", help: "Only the findings with this subject, such as a case or a tool" },
    expires: { type: "string", value: "DAY", help: "The last day on which the waivers hold (default: in 14 days)" },
    config: { type: "string", short: "c", value: "FILE", help: "The suite (default: that of the last check)" },
    policy: { type: "string", value: "FILE", help: "The policy to write to (default: that of the last check)" },
    ...STORE_FLAG,
  },
  async run({ flags }) {
    const reason = flags.reason.trim();
    if (reason === "") throw new InputError({ message: "Cannot accept: the reason is empty", help: "say why" });
    const expires = flags.expires === undefined ? undefined : futureDay(flags.expires);
    const accepted = await acceptFindings({ ...flags, rules: flags.rule, subjects: flags.subject, reason, expires });
    return { json: accepted, text: () => describe(accepted) };
  },
});

function futureDay(written: string): string {
  const { success, output } = v.safeParse(day, written);
  if (success && output >= new Date().toISOString().slice(0, 10)) return output;
  throw new InputError({
    message: `Cannot accept: --expires "${written}" ${success ? "is in the past" : "is not a day of the calendar"}`,
    help: "give today or a later day, as YYYY-MM-DD",
  });
}

function describe({ check, policy, suite, waivers, left }: Accepted): string {
  const rest = left > 0 ? [`The change is still held by ${count(left, "other finding")}.`] : [];
  if (policy === undefined) return [`Nothing in check ${check} needs a new waiver.`, ...rest].join("\n");
  const lines = waivers.slice(0, MAX_SHOWN).map(({ rule, subject, target, reason }) =>
    `  ${rule} [${clip(subject, 60)}]${target === undefined ? "" : ` of ${clip(target, 60)}`}: ${clip(reason, 200)}`
  );
  return [
    `Added ${count(waivers.length, "waiver")} to ${policy}, until ${waivers[0].expires}, for check ${check}:`,
    ...lines,
    ...waivers.length > lines.length ? [`  and ${waivers.length - lines.length} more`] : [],
    ...suite ? [`The policy is new, and ${suite} now names it.`] : [],
    ...rest,
    "Next: check again, and commit the waivers. Under --policy-ref they count once they are approved or merged.",
  ].join("\n");
}
