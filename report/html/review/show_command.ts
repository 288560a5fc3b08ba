import { type Content, h, type Markup } from "../../markup.ts";

/** The command that prints all that a run has on a case. `argument` is ready for a shell. */
export function showCommand(runId: string, argument: Content): Markup {
  return h`<code class="command">driftgate show ${shellWord(runId)} --case=${argument}</code>`;
}

/** One word to a POSIX shell, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w.,:@/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
