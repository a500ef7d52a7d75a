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

/** The year, month and day, as far as the text gives them; or null if the calendar has no such date. */
export function dateParts(text) {
  const parts = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?(?:T|$)/.exec(text)?.slice(1).filter(Boolean);
  if (!parts) return null;
  const [year, month = 1, day = 1] = parts.map(Number);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day); // a day or month out of range runs into another month
  return year > 0 && date.getUTCMonth() === month - 1 ? parts : null;
}

/** A year, month or day. Any other text is shown as it is. */
export function period(text) {
  const [year, month, day] = dateParts(text) ?? [];
  return year ? [Number(day), MONTHS[month - 1], year].filter(Boolean).join(" ") : text;
}

/** A note of the service, less the sentences that name an option, which it puts in backticks. */
export const forReaders = (note) =>
  note.split(/(?<=\.) /).filter((sentence) => !sentence.includes("`")).join(" ");

export const fieldName = (name) => name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());
