import { IS_WINDOWS } from "./environment.ts";
import { runtime } from "./runtime.ts";

/** Marks every process that descends from a user's command. Linux can find it by that, even in a session of its own. */
const MARK = `DRIFTGATE_OWNER_${crypto.randomUUID().replaceAll("-", "")}`;

/** The variable to start a user's command with. */
export const OWNER_MARK: Record<string, string> = { [MARK]: "1" };

/**
 * Each line of input lists the process groups under way. The input ends when driftgate does, however that happens. A
 * marked process may start another before its end reaches it, so one sweep is not enough.
 */
const WATCH = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for sweep in 1 2 3 4 5 6 7 8 9; do
  files=$(grep -ls "$0=" /proc/[0-9]*/environ)
  [ -n "$files" ] || break
  for file in $files; do pid=\${file#/proc/}; kill -s KILL "\${pid%/environ}"; done
done
`;

let watchdog: Promise<WritableStreamDefaultWriter<Uint8Array>> | undefined;

/** Whether this process was given permission to start and signal any program. It never asks for it. */
export function mayEndProcesses(): boolean {
  return runtime.isAllowed({ name: "run" });
}

/** The process groups of the commands under way. */
export const running: Set<number> = new Set();

/** Sees to it that the `running` groups, and whatever bears the mark, end when this process does, even by `kill -9`. */
export function updateWatchdog(): void {
  if (IS_WINDOWS || !mayEndProcesses()) return;
  watchdog ??= startWatchdog();
  const line = new TextEncoder().encode(`${[...running].join(" ")}\n`);
  watchdog.then((input) => input.write(line)).catch(() => {});
}

async function startWatchdog(): Promise<WritableStreamDefaultWriter<Uint8Array>> {
  const pipes = { stdin: "piped", stdout: "null", stderr: "null" } as const;
  try {
    const child = await runtime.spawn(["/bin/sh", "-c", WATCH, MARK], { cwd: "/", detached: true, ...pipes });
    child.unref();
    return child.stdin.getWriter();
  } catch {
    // An image without a shell still runs its agents.
    return new WritableStream().getWriter();
  }
}
