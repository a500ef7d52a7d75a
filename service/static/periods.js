// Years, months and days as columns of a chart, evenly spaced in time.

import { period } from "./format.js";

export const DAY = 86_400_000;
const padded = (value, digits) => String(value).padStart(digits, "0");
// By the length of a period's name: its number in a count of such periods, the name for a number,
// and the round amounts of them that one column may hold.
const UNITS = {
  4: { ordinal: Number, name: (n) => padded(n, 4), steps: [1, 2, 5, 10, 20, 50, 100, 500] },
  7: {
    ordinal: (name) => 12 * name.slice(0, 4) + (name.slice(5) - 1),
    name: (n) => `${padded(Math.floor(n / 12), 4)}-${padded((n % 12) + 1, 2)}`,
    steps: [1, 2, 3, 6, 12],
  },
  10: {
    ordinal: (name) => Date.parse(name) / DAY,
    name: (n) => new Date(n * DAY).toISOString().slice(0, 10),
    steps: [1, 2, 3, 7],
  },
};

/**
 * Sorts entries, which are in the order of their `period`, into about `most` columns or fewer.
 * A column has its `first` and `last` period and its `entries`, of which a gap in time has none.
 */
export function columnsOf(entries, most) {
  const { ordinal, name, steps } = UNITS[entries[0].period.length];
  const [start, end] = [entries[0], entries.at(-1)].map((each) => ordinal(each.period));
  const step = steps.find((each) => (end - start + 1) / each <= most) ?? steps.at(-1);
  const origin = Math.floor(start / step) * step;
  const placeOf = (n) => Math.floor((n - origin) / step);
  const columns = Array.from({ length: placeOf(end) + 1 }, (_, place) => ({
    first: name(Math.max(start, origin + place * step)),
    last: name(Math.min(end, origin + (place + 1) * step - 1)),
    entries: [],
  }));
  for (const entry of entries) columns[placeOf(ordinal(entry.period))].entries.push(entry);
  return columns;
}

export const spanOf = (first, last) => [...new Set([first, last].map(period))].join(" – ");
