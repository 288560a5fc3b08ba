import { printParseErrorCode, visit } from "jsonc-parser";

/** The first fault in a text that `JSON.parse` refused. */
interface JsonFault {
  offset: number;
  /** Like "comma expected". It quotes nothing from the text. */
  reason: string;
}

/** Only for a text that is known to be wrong, since this is slow to load and to run. */
export function findJsonFault(text: string): JsonFault {
  let fault: JsonFault | undefined;
  try {
    visit(text, {
      onError(code, offset) {
        fault = { offset, reason: printParseErrorCode(code).replace(/\B[A-Z]/g, " $&").toLowerCase() };
        throw fault;
      },
    }, { disallowComments: true });
  } catch {
    // The visit was stopped at the first fault, or the text nests deeper than the stack.
  }
  return fault ?? { offset: 0, reason: "invalid syntax" };
}
