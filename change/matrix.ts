import { InputError } from "../base/model/errors.ts";
import type { Run } from "../base/model/run.ts";
import { count } from "../base/model/text.ts";
import { type CaseResults, resultsByCase } from "./case_results.ts";
import { gradingDiffers, inputDiffers } from "./edits.ts";
import { inSlice, isPopulation } from "./population.ts";
import { meanScores } from "./scores.ts";
import { sliceCases } from "./slices.ts";
import { DEFAULT_ALPHA, exactTest } from "./statistics.ts";
import { tally } from "./tally.ts";
import { breakTie } from "./tie_break.ts";
import type { CompareOptions, Matrix, MatrixCell, MatrixRow } from "./types.ts";

/** One case under each target. */
type Line = (CaseResults | undefined)[];

const SLICES_NAMED = 5;

/** Every run against every slice of the cases that any of them has. */
export function buildMatrix(runs: Run[], { alpha = DEFAULT_ALPHA }: CompareOptions = {}): Matrix {
  const project = projectOf(runs);
  const byRun = runs.map(resultsByCase);
  // What a filter left out was not wanted, but what other shards hold is missing.
  const elsewhere = runs.flatMap(({ header }) => header.shard && header.left_out || []);
  const ids = new Set(
    runs.flatMap(({ cases }) => cases.filter(({ form }) => !form?.old_form_of).map(({ id }) => id)).concat(elsewhere),
  );
  const lines: Line[] = [...ids].sort().map((id) => byRun.map((results) => results.get(id)));
  const asked = runs.flatMap(({ header }) => header.slices ?? []);
  const keys = runs.some(({ header }) => header.slices) ? asked : undefined;
  const rows = sliceCases(lines, (line) => line.find(Boolean)?.definition.metadata ?? {}, keys)
    .map(({ members, ...name }) => {
      const cells = runs.map(({ header }, column) => {
        const own = members.map((line) => line[column]);
        return cellOf(isPopulation(header) ? own.map((results) => results && inSlice(results, name)) : own);
      });
      const isFair = runs.length > 1 && cells.every(({ missing }) => missing === 0) && !members.some(isUnlike);
      return { ...name, cases: members.length, cells, best: isFair ? highest(cells) : [] };
    });
  const labels = runs.map(({ header }) => header.target.label);
  const targets = runs.map(({ header, outcomes }, i) => ({
    label: labels.some((label, j) => j !== i && label === labels[i]) ? `${labels[i]} ${header.id}` : labels[i],
    run_id: header.id,
    models: [...new Set(outcomes.flatMap(({ models }) => models))].sort(),
  }));
  return { project, targets, rows, ...conclude(runs, targets.map(({ label }) => label), rows, lines, alpha) };
}

function projectOf(runs: Run[]): string {
  const projects = [...new Set(runs.map(({ header }) => header.project))];
  const redacted = runs.find(({ header }) => header.redacted);
  const refuse = (reason: string, help: string) =>
    new InputError({ message: `Cannot build the matrix: ${reason}`, help });
  if (runs.length === 0) throw refuse("there are no runs", 'start with "driftgate run --all"');
  if (projects.length > 1) throw refuse(`the runs are of projects ${projects.join(", ")}`, "name runs of one project");
  if (redacted) throw refuse(`run "${redacted.header.id}" is redacted`, "a redacted export can only be a baseline");
  return projects[0];
}

function cellOf(column: (CaseResults | undefined)[]): MatrixCell {
  const present = column.filter((results) => results !== undefined);
  const whole = present.filter(({ complete, total, planned }) => complete && total > 0 && total === planned.length);
  const cell = { ...tally(present), missing: column.length - whole.length, scores: meanScores(present) };
  if (present.length < column.length) {
    delete cell.tokens;
    delete cell.cost_usd;
  }
  return cell;
}

/** The targets were not all asked and graded alike. */
function isUnlike([first, ...others]: Line): boolean {
  return others.some((other) =>
    !first || !other || inputDiffers(first.definition, other.definition) ||
    gradingDiffers(first.definition, other.definition)
  );
}

function highest(cells: MatrixCell[]): number[] {
  const rates = cells.map(({ pass_rate = 0 }) => pass_rate);
  const top = Math.max(...rates);
  return rates.flatMap((rate, column) => rate === top ? column : []);
}

function conclude(
  runs: Run[],
  labels: string[],
  [all, ...slices]: MatrixRow[],
  lines: Line[],
  alpha: number,
): Pick<Matrix, "winner" | "conclusion"> {
  const none = (reason: string) => ({ conclusion: `No winner: ${reason}.` });
  const gaps = all.cells.flatMap(({ missing }, i) => missing ? [`${count(missing, "case")} of ${labels[i]}`] : []);
  if (gaps.length > 0) return none(`results are missing or errored for ${gaps.join(", ")}`);
  if (!runs.every(({ finished }) => finished)) return none("a run is unfinished");
  if (labels.length === 1) return none("there is only one target");
  const full = lines as CaseResults[][];
  const unlike = full.filter(isUnlike);
  if (unlike.length > 0) return none(`the runs differ in the input or assertions of ${count(unlike.length, "case")}`);

  const rate = ({ cells }: MatrixRow, column: number) => cells[column].pass_rate ?? 0;
  const ranked = labels.map((_, i) => i).sort((a, b) => rate(all, b) - rate(all, a));
  const tied = all.best;
  const tie = `${tied.map((i) => labels[i]).join(" and ")} have the same pass rate`;
  const edge = tied.length > 1 ? breakTie(full, all.cells, tied, alpha) : undefined;
  if (tied.length > 1 && !edge) return none(tie);

  const [first, second] = [edge?.column ?? ranked[0], ranked[1]];
  const { passed, total } = all.cells[first];
  const sentences = edge
    ? [`${tie}, ${passed}/${total}, but ${labels[first]} ${edge.reason}.`]
    : [`${labels[first]} has the highest pass rate, ${passed}/${total}.`];
  if (!edge && exactTest(full.map((line) => ({ baseline: line[first], candidate: line[second] }))) >= alpha) {
    sentences.push(`Its lead over ${labels[second]} is within chance.`);
  }
  const behind = slices.filter((row) => ranked.some((i) => rate(row, i) > rate(row, first))).map(({ id }) => id);
  const more = behind.length > SLICES_NAMED ? ` and ${count(behind.length - SLICES_NAMED, "more slice")}` : "";
  if (behind.length > 0) sentences.push(`It trails on ${behind.slice(0, SLICES_NAMED).join(", ")}${more}.`);
  return { winner: labels[first], conclusion: sentences.join(" ") };
}
