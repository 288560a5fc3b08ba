import { shellWord } from "../../../base/model/text.ts";
import { type Content, h, type Markup } from "../../markup.ts";

/** The command that prints all that a run has on a case. `argument` is ready for a shell. */
export function showCommand(ref: string, argument: Content): Markup {
  return h`<code class="command">driftgate show ${shellWord(ref)} --case=${argument}</code>`;
}
