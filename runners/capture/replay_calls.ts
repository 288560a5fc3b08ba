import { canonicalJson, isObject, type Json, ownMember } from "../../base/model/json.ts";
import type { RunWithEvidence } from "../../base/model/run.ts";
import { clip, count } from "../../base/model/text.ts";
import type { Environment } from "../environment.ts";
import { storedTurn } from "../replay.ts";
import type { ApiRequest, Exchange, LiveSample, OpenUpstream } from "./types.ts";

const SHOWN_DIFFERENCES = 5;

/** Answers each call with the response that the same call got in a stored run. Nothing goes to the provider. */
export function replayFrom(run: RunWithEvidence, environment: Environment): OpenUpstream {
  const { scrubber } = environment;
  const failure = (reason: string): Error => new Error(`Cannot replay run ${run.header.id}: ${reason}`);

  function refuse(fail: LiveSample["fail"]): Response {
    fail(failure("the file calls a model as it loads, and a run keeps only the calls of samples"));
    return new Response(null, { status: 400 });
  }

  return ({ testCase, fail }) => {
    if (!testCase) return { answer: () => refuse(fail), finish: () => Promise.resolve({ exchanges: [] }) };
    const { exchanges, latency_ms } = storedTurn(testCase);
    if (!exchanges?.length) throw failure("it has no model calls for this sample; record one with capture");
    const recorded = exchanges as Exchange[];
    const unused = Map.groupBy(recorded, ({ request }) => canonicalJson(request));
    const used = new Set<Exchange>();
    return {
      answer({ request }) {
        const call = scrubber.value(request);
        const written = canonicalJson(call);
        // Format 1 stored long integers rounded.
        const same = unused.get(written) ?? unused.get(canonicalJson(JSON.parse(written)));
        const exchange = same?.shift();
        if (!exchange) {
          const candidates = recorded.filter((exchange) => !used.has(exchange));
          const how = same
            ? "was not made that often"
            : `is not in it. ${fromNearest(call, candidates.length > 0 ? candidates : recorded)}`;
          const help = "help: if the change is meant, record again without --replay";
          fail(failure(`request ${used.size + 1} of the agent ${how}\n${help}`));
          return new Response(null, { status: 400 });
        }
        used.add(exchange);
        return new Response(exchange.text || null, {
          status: exchange.status,
          headers: { "content-type": exchange.type },
        });
      },
      // In the recorded order and time, so that neither a race nor the speed of a replay looks like a change.
      finish: () =>
        Promise.resolve({ exchanges: recorded.filter((exchange) => used.has(exchange)), latency_ms, reused: "replay" }),
    };
  };
}

function fromNearest(call: ApiRequest, recorded: Exchange[]): string {
  const nearest = recorded
    .map(({ request }) => [...differences(request, call, "")])
    .reduce((best, found) => found.length < best.length ? found : best);
  const more = nearest.length - SHOWN_DIFFERENCES;
  const lines = [...nearest.slice(0, SHOWN_DIFFERENCES), ...more > 0 ? [`and ${count(more, "more difference")}`] : []];
  return `Against the nearest recorded one:\n  ${lines.join("\n  ")}`;
}

function* differences(before: Json | undefined, after: Json | undefined, path: string): Iterable<string> {
  if (before === after) return;
  if ((isObject(before) && isObject(after)) || (Array.isArray(before) && Array.isArray(after))) {
    for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
      yield* differences(ownMember(before, key), ownMember(after, key), path ? `${path}.${key}` : key);
    }
    return;
  }
  const [was, now] = [before, after].map((value) => JSON.stringify(value) ?? "absent");
  if (was === now) return;
  let shared = 0;
  while (shared < was.length && was[shared] === now[shared]) shared++;
  const around = (text: string): string => shared > 30 ? `…${clip(text.slice(shared - 30), 100)}` : clip(text, 100);
  yield `${path.replace(/^body\./, "")}: was ${around(was)}, now ${around(now)}`;
}
