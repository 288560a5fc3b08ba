import type { Run } from "../base/model/run.ts";
import { type CasePair, isShared } from "./case_results.ts";
import { caseStatuses, isOpen } from "./case_status.ts";
import type { Question, Side, Standard, Want } from "./evidence.ts";
import { membersOf } from "./groups.ts";
import { newCallsOf } from "./new_calls.ts";
import { comparedForms, pairFormsOnce } from "./pair_cases.ts";
import { standardFor } from "./sampling.ts";
import { toolFacts } from "./tool_facts.ts";
import { roseOverall, wantedRounds } from "./wanted_rounds.ts";

/** A further sample that would help to tell noise from harm. */
export interface WantedSample {
  side: Side;
  case_id: string;
  repeat: number;
}

/** The samples to take next. */
export interface Batch {
  /** They look into single cases, make up a full round, or confirm fixes. No verdict turns on fixes. */
  purpose: "cases" | "round" | "fixes";
  samples: WantedSample[];
  /** How many harms are proven so far. A new one may have settled the verdict. */
  proven: number;
}

/** What the policy adds to the choice of samples. */
export interface WantOptions {
  alpha: number;
  /** The smallest fall in a score that is worth proving. */
  minScoreDrop: number;
  /** What its own rules want to know. */
  questions?: Question[];
  /** Cases whose findings are waived, so that confirming them would change nothing. */
  waived?: Set<string>;
}

/** So many cases are followed at once, or this share of the suite if that is more. */
const AT_ONCE = { cases: 16, share: 0.04 };

/** Noise has mostly been dropped before a case wants this many samples. */
const LONG_FOLLOWED = 6;

/**
 * The next batch, if any is wanted. Ask again once it is in the runs. The likeliest harm is looked into first, since one
 * finding that holds settles the verdict.
 */
export function wantedSamples(baseline: Run, candidate: Run, options: WantOptions): Batch | undefined {
  const pairs = pairFormsOnce(baseline, candidate).flatMap(comparedForms);
  const standard = standardFor(baseline, candidate, pairs, options.alpha);
  if (!standard.sampling) return undefined;
  const statuses = pairs.map(caseStatuses(pairs, standard));
  const factsOf = toolFacts(baseline.header, candidate.header);
  const questions = [
    ...statuses.flatMap(({ harms }) => harms),
    ...pairs.filter(isShared).flatMap((pair) => [...newCallsOf(pair, factsOf, standard).values()]),
    ...options.questions ?? [],
  ];
  const proven = questions.filter((question) => question.holds && !isOpen(question)).length;
  const open = questions.filter(isOpen).filter(({ holds, wants }) => !(holds && options.waived?.has(wants[0].case_id)));
  const { case: ofCases = [], group: ofGroups = [] } = Object.groupBy(open, ({ about }) => about);

  function batch(purpose: Batch["purpose"], wants: Want[]): Batch | undefined {
    const samples = samplesFor(wants, pairs, standard);
    return samples.length > 0 ? { purpose, samples, proven } : undefined;
  }

  function roundOrFixes(): Batch | undefined {
    // An edited case counts once, in its old form.
    const members = membersOf([...new Map(pairs.filter(isShared).map((pair) => [pair.id, pair])).values()]);
    const regressed = new Set(pairs.filter((_, i) => statuses[i].status === "regressed"));
    const rounds = wantedRounds(members, { ...options, standard, regressed, keys: candidate.header.slices });
    const round = batch("round", [...rounds, ...ofGroups.flatMap(({ wants }) => wants)]);
    const fixes = statuses.flatMap(({ fix }) => fix ?? []).filter(isOpen);
    if (round || fixes.length === 0 || roseOverall(members, standard)) return round;
    return batch("fixes", furthest(fixes, standard));
  }

  const likeliest = ofCases.filter(({ holds, wants }) => holds || wants[0].samples >= LONG_FOLLOWED);
  return batch("cases", furthest(likeliest, standard)) ?? batch("cases", furthest(ofCases, standard)) ?? roundOrFixes();
}

/** What the questions that have got furthest want. Following a few to their end is cheaper than all a little way. */
function furthest(questions: Question[], { cases }: Standard): Want[] {
  const byCase = Map.groupBy(questions.flatMap(({ wants }) => wants), ({ case_id }) => case_id);
  const depth = (wants: Want[]) => Math.max(...wants.map(({ samples }) => samples));
  const deepestFirst = [...byCase.values()].sort((a, b) => depth(b) - depth(a));
  return deepestFirst.slice(0, Math.max(AT_ONCE.cases, cases * AT_ONCE.share)).flat();
}

/** Each sample once. An edited case has a pair for each of its forms, and a resumed run may have gaps. */
function samplesFor(wants: Want[], pairs: CasePair[], { sampling }: Standard): WantedSample[] {
  if (wants.length === 0) return [];
  const forms = Map.groupBy(pairs, ({ id }) => id);
  const samples = new Map<string, WantedSample>();
  for (const { case_id, side, samples: wanted } of wants) {
    for (const { [side]: results } of forms.get(case_id) ?? []) {
      if (!results) continue;
      const { id, samples: planned } = results.definition;
      const taken = new Set(results.outcomes.map(({ repeat }) => repeat));
      for (let repeat = planned; taken.size < wanted && repeat < planned + sampling!.confirm; repeat++) {
        if (!taken.has(repeat)) samples.set(`${side} ${repeat} ${id}`, { side, case_id: id, repeat });
        taken.add(repeat);
      }
    }
  }
  return [...samples.values()];
}
