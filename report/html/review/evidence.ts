// Which cases a page holds the evidence of. The findings choose.
import type { CaseChange } from "../../../change/types.ts";
import { weightOf } from "../../ranking.ts";
import type { Review } from "../../types.ts";
import { type CaseDetail, caseWriter } from "./case_detail.ts";
import type { Places } from "./findings.ts";
import { decides, type Lead } from "./leads.ts";

/** For the cases behind the verdict, however many they are. */
const MAX_EVIDENCE_BYTES = 5_000_000;
/** Other cases are added until the page has so many, or so much. */
const MAX_DETAILED_CASES = 200;
const MAX_DETAIL_BYTES = 2_500_000;
/** Outputs are read whole before they are folded, so huge ones end the details early. */
const MAX_READ_CHARACTERS = 50_000_000;
/** The most that one case is offered. Where many share the room, each keeps little more than its findings' steps. */
const CASE_BYTES = 400_000;

/**
 * The details of cases by id: one case for each rule whatever its size, then those behind the verdict, and then the
 * first of `ranked` while there is room.
 */
export function chooseEvidence(review: Review, leads: Lead[], ranked: CaseChange[]): Map<string, CaseDetail> {
  const byRule = Map.groupBy(leads, ({ finding }) => `${weightOf(finding)} ${finding.rule}`);
  const oneForEachRule = new Set(Array.from(byRule.values(), ([{ case_id }]) => case_id));
  const vital = new Set([
    ...oneForEachRule,
    ...leads.filter(({ finding }) => decides(finding)).map((one) => one.case_id),
  ]);
  const cases = new Map(ranked.map((one) => [one.id, one]));
  const leadsByCase = Map.groupBy(leads, ({ case_id }) => case_id);
  const write = caseWriter(review);

  const details = new Map<string, CaseDetail>();
  let [written, read] = [0, 0];
  for (const id of new Set([...vital, ...cases.keys()])) {
    const isFull = vital.has(id)
      ? written > MAX_EVIDENCE_BYTES
      : written > MAX_DETAIL_BYTES || details.size >= MAX_DETAILED_CASES || read > MAX_READ_CHARACTERS;
    if (isFull && !oneForEachRule.has(id)) break;
    if (!cases.has(id)) continue;
    // Half is kept back, since a case takes more than its room for what it must show.
    const share = (MAX_EVIDENCE_BYTES - written) / 2 / Math.max(1, vital.size - details.size);
    const detail = write(cases.get(id)!, leadsByCase.get(id) ?? [], Math.min(CASE_BYTES, share));
    details.set(id, detail);
    written += detail.body.bytes;
    read += detail.read;
  }
  return details;
}

/** Each finding's first case, and within that its sample and step if the page holds them. */
export function placesOf(leads: Lead[], details: Map<string, CaseDetail>): Places {
  const places: Places = new Map();
  for (const { finding, case_id } of leads) {
    if (places.has(finding)) continue;
    places.set(finding, details.get(case_id)?.located.find((one) => one.finding === finding)?.place ?? { case_id });
  }
  return places;
}
