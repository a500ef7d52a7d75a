// A token for reading. It lasts as long as the tab, and never enters the address.

import { h } from "./dom.js";

const KEY = "sumlens-token";

export const hasToken = () => sessionStorage.getItem(KEY) !== null;

export const authorization = () =>
  hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(KEY)}` } : {};

export function askForToken(reason) {
  const field = h("input", {
    type: "password", required: true, pattern: "\\s*[!-~]+\\s*", "aria-label": "Token",
  });
  function use(event) {
    event.preventDefault();
    sessionStorage.setItem(KEY, field.value.trim());
    location.reload();
  }
  return h("div.notice", { role: "alert" },
    h("strong", {}, reason),
    h("p", {}, `Ask whoever runs this service for ${hasToken() ? "another" : "a"} token.`),
    h("form", { onsubmit: use }, field, " ", h("button", {}, "Use this token")));
}
