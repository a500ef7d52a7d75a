// Requests to the service.

import { ID_LISTS, changed, subsetOf } from "./state.js";
import { authorization } from "./token.js";

// Relative to this file, so that the explorer also works behind a proxy's path prefix.
export const COLLECTIONS = new URL("../v1/collections", import.meta.url).href;

const LONGEST_ADDRESS = 2000;

export class Problem extends Error {
  constructor(detail, fix, status = 0) {
    super(detail);
    Object.assign(this, { fix, status });
  }
}

/** The address of a route for the state's subset, which `parameters` may override. */
export function address(state, route, parameters = {}) {
  const query = String(changed("", { ...subsetOf(state), ...parameters }));
  const collection = encodeURIComponent(state.get("collection"));
  return `${COLLECTIONS}/${collection}/${route}${query && "?"}${query}`;
}

/** An address as it can be sent: `body` holds the ids of one that is too long. */
export function requestOf(url) {
  const short = new URL(url);
  const listed = ID_LISTS.filter((key) => short.searchParams.has(key));
  if (url.length <= LONGEST_ADDRESS || !listed.length) return { url };
  const lists = Object.fromEntries(listed.map((key) => [key, short.searchParams.getAll(key)]));
  listed.forEach((key) => short.searchParams.delete(key));
  return { url: short.href, body: JSON.stringify(lists) };
}

export function send(address, signal) {
  const { url, body } = requestOf(address);
  const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
  return fetch(url, { method: body ? "POST" : "GET", headers, body, signal });
}

export async function get(url, signal) {
  const response = await send(url, signal).catch(() => {
    throw new Problem("Sumlens did not answer.", "Check that it is still running.");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new Problem(
    body?.detail ?? `The answer could not be read (status ${response.status}).`,
    body?.fix ?? "Try again in a moment.",
    response.status,
  );
}
