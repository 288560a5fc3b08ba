import { PIECE_LENGTH, SETTLE_MS } from "./protocol.ts";

/**
 * The program of a JavaScript worker, for Node and Deno, as a script or as a module. `protocol.ts` says what it reads
 * and writes.
 */
export const JAVASCRIPT_WORKER: string = String.raw`(async () => {
const { writeSync } = await import("node:fs");
const { createRequire } = await import("node:module");
const { default: process } = await import("node:process");
const { createInterface } = await import("node:readline");
const { setImmediate } = await import("node:timers");
const { pathToFileURL } = await import("node:url");

const SETTLE_MS = ${SETTLE_MS};
const PIECE = /.{1,${PIECE_LENGTH}}/g;

// The user's code may replace these with fakes.
const { setTimeout, performance } = globalThis;
const pause = () => new Promise((wake) => setTimeout(wake, 2));

// A timer still counts as work while its own callback runs.
const afterTimers = () => new Promise((wake) => setImmediate(wake));

const requests = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const opening = JSON.parse((await requests.next()).value);
// Opened now, so that a first print does not look like work left running.
void [process.stdout, process.stderr];

function plain(key, value) {
  // Without it, the rest of the reply would be taken for the output.
  if (key === "output" && value === undefined) return null;
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error("JSON cannot hold " + value);
  if (typeof value === "bigint") return JSON.rawJSON?.(String(value)) ?? String(value);
  if (typeof value === "function" && opening.isData) throw new Error(JSON.stringify(key) + " is a function; write it as text, or name a file");
  const isStream = value instanceof Object && (value[Symbol.asyncIterator] || typeof value.next === "function");
  if (isStream) throw new Error("JSON cannot hold a stream or an iterator");
  return value;
}

async function send(reply) {
  let text;
  try {
    text = JSON.stringify(reply, plain);
  } catch (error) {
    text = JSON.stringify({ unsendable: error.message });
  }
  const ascii = text.replace(/[^ -~]/g, (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));
  for (const piece of [...ascii.match(PIECE), ""]) {
    while (!wrote("\n" + opening.mark + piece + "\n")) await pause();
  }
}

function wrote(text) {
  try {
    return writeSync(1, text);
  } catch (error) {
    if (error.code !== "EAGAIN") throw error;
  }
}

function raised(error) {
  const frames = String(error?.stack).split("\n").filter((line) => /^\s+at /.test(line) && !/eval|node:/.test(line));
  return { raised: error instanceof Error ? String(error) : JSON.stringify(error) ?? "undefined", stack: frames.join("\n") };
}

async function importFile(path) {
  try {
    return await import(pathToFileURL(path).href);
  } catch (error) {
    if (!/^(module|exports|require) is not defined$/.test(String(error?.message).split("\n")[0])) throw error;
    return { default: createRequire(path)(path) };
  }
}

async function load({ path, name, construct, isData }) {
  process.argv.length = 1;
  const module = await importFile(path);
  // The exports of CommonJS are its default export.
  let holder = [module.default, module].find((exports) => Object(exports)[name.split(".")[0]] !== undefined);
  let found = holder;
  for (const key of name.split(".")) [holder, found] = [found, found?.[key]];
  if (construct && typeof found === "function") {
    holder = new found(...construct.args);
    found = holder[construct.method];
  }
  if (typeof found === "function") return found.bind(holder);
  if (isData && found !== undefined) return () => found;
}

const workUnderWay = () => process.getActiveResourcesInfo().length;

/** Waits for the timers and requests that a call started, and says whether they ended. */
async function settle(earlier) {
  const deadline = performance.now() + SETTLE_MS;
  await afterTimers();
  while (workUnderWay() > earlier) {
    if (performance.now() > deadline) return false;
    await pause();
    await afterTimers();
  }
  return true;
}

async function flushSpans() {
  const tracing = globalThis[Symbol.for("opentelemetry.js.api.1")]?.trace?.getDelegate?.();
  const logging = globalThis[Symbol.for("io.opentelemetry.js.api.logs")]?.(1);
  // A provider that was not registered cannot be reached, and sends its spans when its own timer says so.
  const delay = tracing?.forceFlush ? 0 : Number(process.env.OTEL_BSP_SCHEDULE_DELAY ?? 0);
  if (delay > 0) await new Promise((wake) => setTimeout(wake, Math.min(3 * delay, SETTLE_MS)));
  await Promise.allSettled([tracing?.forceFlush?.(), logging?.forceFlush?.()]);
}

async function call(answer, { args, env, watched }) {
  Object.assign(process.env, env);
  await afterTimers();
  const earlier = workUnderWay();
  const start = performance.now();
  const reply = await (async () => ({ value: await answer(...args) }))().catch(raised);
  reply.ms = performance.now() - start;
  if (watched) {
    const settled = await settle(earlier);
    await flushSpans();
    reply.unsettled = !(settled && await settle(earlier));
  }
  return reply;
}

let answer;
await send(await load(opening).then((found) => ({ value: Boolean(answer = found) }), raised));
for await (const line of requests) await send(await call(answer, JSON.parse(line)));
process.exit(0);
})();
`;
