import { isObject, type Json, type JsonObject } from "../../base/model/json.ts";
import type { Span } from "../types.ts";
import { amountOf, nameOf } from "../values.ts";

const DIGITS = /^\d{1,30}$/;

/** The start and end of a span, in nanoseconds. Spans without times keep the order of the file. */
export function timesOf(span: JsonObject): Pick<Span, "start" | "end" | "unfinished"> {
  const written = span.start_time ?? span.startTime ?? span.StartTime ?? span.start ?? span.started_at ??
    span.start_time_ns ?? span.start_time_ms ?? span.startTimeMs ?? span.timestamp ?? span.Timestamp;
  const start = nanoseconds(span.startTimeUnixNano ?? span.start_time_unix_nano, 1) ?? nanoseconds(written) ?? 0n;
  const end = nanoseconds(span.endTimeUnixNano ?? span.end_time_unix_nano, 1) ?? nanoseconds(
    span.end_time ?? span.endTime ?? span.EndTime ?? span.end ?? span.ended_at ?? span.end_time_ns ??
      span.end_time_ms ?? span.endTimeMs,
  );
  const duration = nanoseconds(span.durationNano ?? span.Duration, 1) ?? nanoseconds(span.duration_ms, 1e6) ??
    nanoseconds(span.duration, unitOf(amountOf(written) ?? 0));
  return { start, end: end || start + (duration ?? 0n), unfinished: start > 0n && !end && duration === undefined };
}

/** Reads a date, a pair of seconds and nanoseconds, or a number of `unit` nanoseconds, which its size tells otherwise. */
export function nanoseconds(time: Json | undefined, unit?: number): bigint | undefined {
  if (time === undefined) return undefined;
  if (unit === 1 && typeof time === "string" && DIGITS.test(time)) return BigInt(time);
  const amount = amountOf(time);
  if (amount !== undefined) {
    unit ??= unitOf(amount);
    const digits = typeof time === "number" ? "" : nameOf(time)!;
    const whole = DIGITS.test(digits) ? BigInt(digits) : BigInt(Math.floor(amount));
    return whole * BigInt(unit) + BigInt(Math.round(amount % 1 * unit));
  }
  const pair = isObject(time) ? [time.seconds, time.nanos] : time;
  if (Array.isArray(pair)) {
    return BigInt(Math.floor(amountOf(pair[0]) ?? 0)) * 10n ** 9n + BigInt(Math.floor(amountOf(pair[1]) ?? 0));
  }
  if (typeof time !== "string") return undefined;
  const milliseconds = Date.parse(time);
  const finer = /:\d\d\.\d{3}(\d{1,6})/.exec(time)?.[1] ?? "";
  return Number.isNaN(milliseconds) ? undefined : BigInt(milliseconds) * 10n ** 6n + BigInt(finer.padEnd(6, "0"));
}

/** The unit in which a time since 1970 has this many digits. */
function unitOf(amount: number): number {
  return amount > 1e17 ? 1 : amount > 1e14 ? 1e3 : amount > 1e11 ? 1e6 : 1e9;
}
