import { absolutePath, displayPath, workingFolder } from "../base/host/paths.ts";
import { InputError } from "../base/model/errors.ts";
import { isPack } from "../base/model/text.ts";
import type { Change } from "../change/types.ts";
import { openGate } from "../gate/open_gate.ts";
import { withPublicNames } from "../gate/read_change.ts";
import { chosenFindings, type Waiver, type WaiverOptions, waiversFor } from "../gate/waivers.ts";
import { addWaivers, startPolicy } from "../gate/write_waivers.ts";
import { blocks, worstVerdict } from "../policy/findings.ts";
import { openStore, type SavedCheck, type Store } from "../store/store.ts";
import { findSuite } from "../suite/find_suite.ts";

/** The suite and the policy are by default those of the last check. */
export interface AcceptOptions extends WaiverOptions {
  store?: string;
  config?: string;
  policy?: string;
}

/** What `accept` did. It has no `policy` when there was nothing to write. */
export interface Accepted {
  check: string;
  policy?: string;
  /** The suite that was edited to use a new policy. */
  suite?: string;
  waivers: Waiver[];
  /** How many findings still keep the change from passing. */
  left: number;
}

/** Writes the narrowest waivers for the last check's blocking findings. */
export async function acceptFindings(options: AcceptOptions): Promise<Accepted> {
  const checks = lastChecks(openStore(options.store));
  const [check] = checks;
  if (!check) throw cannotAccept("the store has no check", 'run "driftgate check" first');
  const config = options.config ?? check.config ?? findSuite(workingFolder());
  const named = options.policy ?? check.policy;
  const gate = await openGate({ config, policy: named });
  const found = checks.flatMap(({ blocking, change }) => {
    // The first version stored no findings.
    const own = blocking ?? gate.judgeSaved(withPublicNames(change)).decision.findings.filter(blocks);
    return own.map((finding) => ({ ...finding, target: change.candidate.target }));
  });
  const chosen = chosenFindings(found, options);
  if (chosen.length === 0 && worstVerdict(checks.map(({ verdict }) => verdict)) === "inconclusive") {
    const waivable = found.length > 0 ? `, or if it is intended, name it with --rule ${found[0].rule}` : "";
    throw cannotAccept("the last check gave no answer, and nothing blocked it", `fix its cause${waivable}`);
  }
  const waivers = await waiversFor(chosen, gate.policy, { ...options, byTarget: checks.length > 1 }, new Date());
  const accepted = { check: check.id, waivers, left: found.length - chosen.length };
  if (waivers.length === 0) return accepted;

  const own = gate.policy.files.at(-1)!;
  if (!isPack(own)) {
    await addWaivers(own, waivers);
    return { ...accepted, policy: own };
  }
  if (named !== undefined || config === undefined) {
    throw cannotAccept(`${own} is built in, and holds no waivers`, `give --policy a file with "extends: [${own}]"`);
  }
  const policy = await startPolicy(absolutePath(config), own, waivers);
  return { ...accepted, policy: displayPath(policy), suite: displayPath(config) };
}

/** The last check, or that of each target after `check --all`, in the suite's order. */
function lastChecks(store: Store): SavedCheck<Change>[] {
  const checks: SavedCheck<Change>[] = [];
  for (const check of store.checks<Change>()) {
    if (checks.length > 0 && check.batch !== checks[0].batch) break;
    checks.unshift(check);
    if (check.batch === undefined) break;
  }
  return checks;
}

function cannotAccept(reason: string, help: string): InputError {
  return new InputError({ message: `Cannot accept: ${reason}`, help });
}
