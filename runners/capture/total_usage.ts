import { sumUsage, type Usage } from "../../base/sample.ts";

/** The figures that every part reported. A sum over only some would pass for a saving. */
export function totalUsage(parts: { usage?: Usage }[]): Usage | undefined {
  const sums = Object.entries(sumUsage(parts.map(({ usage }) => usage)) ?? {});
  const known = sums.filter(([key]) => parts.every(({ usage }) => usage?.[key as keyof Usage] !== undefined));
  return known.length > 0 ? Object.fromEntries(known) : undefined;
}
