import { portablePath } from "../base/host/paths.ts";
import type { Decision } from "../policy/types.ts";
import type { Store } from "../store/store.ts";

/** Keeps a check for `policy backtest` and `accept`. `policy` is one that was named in place of the suite's. */
export function saveCheck(store: Store, decision: Decision, suiteFile?: string, policy?: string): void {
  const { verdict, change, findings } = decision;
  const blocking = findings.filter(({ level, waived }) => level !== "warn" && !waived)
    .map(({ rule, level, subject, public_subject }) => ({ rule, level, subject, public_subject }));
  store.saveCheck({ verdict, change, blocking, config: suiteFile && portablePath(suiteFile), policy });
}
