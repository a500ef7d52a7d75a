// Charts over time, made of plain elements so that they resize and follow the theme.

import { h } from "./dom.js";
import { period } from "./format.js";

/** Labels for the first, middle and last of the periods. */
export function axis(periods) {
  const places = periods.length > 4 ? [0, periods.length >> 1, periods.length - 1] : periods.keys();
  return h("div.axis", { "aria-hidden": "true", "data-each": periods.length <= 4 },
    [...places].map((place) => h("span", {}, period(periods[place]))));
}

/** The axis of what `columnsOf` made. It ends where the last column does. */
export const spanAxis = (columns) =>
  axis(columns.map(({ first }) => first).with(-1, columns.at(-1).last));

export const plot = (properties, columns) =>
  h("div.plot", { "data-dense": columns.length > 80, ...properties }, columns);

/** A bar that stays visible however small its value, unless that is zero. */
export const column = (value, most) => value > 0 && h("i", { "--size": value / most });
