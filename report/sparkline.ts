const BARS = "▁▂▃▄▅▆▇█";
export const GAP = "·";

/** The items in at most `width` groups of neighbours. The last has a column of its own, so that it shows as it is. */
export function inColumns<T>(items: T[], width: number): T[][] {
  if (items.length <= width) return items.map((item) => [item]);
  const start = (column: number) => Math.floor(column * (items.length - 1) / (width - 1));
  const earlier = Array.from({ length: width - 1 }, (_, column) => items.slice(start(column), start(column + 1)));
  return [...earlier, items.slice(-1)];
}

/** A bar for the mean of each column, of heights from 0 to 1. A column with no known value is a gap. */
export function sparkline(columns: (number | undefined)[][]): string {
  return columns.map((column) => {
    const known = column.filter((value) => value !== undefined);
    if (known.length === 0) return GAP;
    const mean = known.reduce((a, b) => a + b) / known.length;
    return BARS[Math.round(mean * (BARS.length - 1))];
  }).join("");
}
