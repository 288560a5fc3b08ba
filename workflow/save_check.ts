import { portablePath } from "../base/host/paths.ts";
import type { Decision } from "../policy/types.ts";
import type { Store } from "../store/store.ts";

/** Keeps each target's check for `policy backtest` and `accept`. `policy` is one that was named in place of the suite's. */
export function saveChecks(store: Store, decisions: Decision[], suiteFile?: string, policy?: string): void {
  const batch = decisions.length > 1 ? decisions[0].change.candidate.run_id : undefined;
  for (const { verdict, change, findings } of decisions) {
    const blocking = findings.filter(({ level, waived }) => level !== "warn" && !waived)
      .map(({ rule, level, subject, public_subject }) => ({ rule, level, subject, public_subject }));
    store.saveCheck({ verdict, change, blocking, batch, config: suiteFile && portablePath(suiteFile), policy });
  }
}
