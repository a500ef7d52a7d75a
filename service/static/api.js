// Requests to the service.

import { changed, subsetOf } from "./state.js";
import { authorization } from "./token.js";

// Relative to this file, so that the explorer also works behind a proxy's path prefix.
export const COLLECTIONS = new URL("../v1/collections", import.meta.url).href;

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

export async function get(url, signal) {
  const response = await fetch(url, { signal, headers: authorization() }).catch(() => {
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
