// Numbers, dates and field names, as people read them.

const numbers = new Intl.NumberFormat("en");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export const number = (value) => numbers.format(value);

export const counted = (count, noun = "document") =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  const exact = (share > 0 && share < 0.1) || (share > 0.99 && share < 1);
  return `${(100 * share).toFixed(exact ? 1 : 0)}%`;
}

/** A year, month or day. Not through `Date`, whose time zone can shift the day. */
export function period(text) {
  const [, year, month, day] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T|$)/.exec(text) ?? [];
  return year ? [Number(day), MONTHS[month - 1], year].filter(Boolean).join(" ") : text;
}

export const fieldName = (name) => name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());
