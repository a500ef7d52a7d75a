// The menu that downloads an answer or copies its request.

import { requestOf, send } from "./api.js";
import { h } from "./dom.js";
import { hasToken } from "./token.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// Without --globoff, curl reads the brackets of an IPv6 host as a range.
function curl(address) {
  const { url, body } = requestOf(address);
  const token = hasToken() ? '-H "Authorization: Bearer $TOKEN" ' : "";
  return `curl --globoff ${token}${body ? `--json ${quoted(body)} ` : ""}${quoted(url)}`;
}

/** A link cannot send a token or a body, so with either the file is fetched first. */
async function download(event) {
  const { href, download: name } = event.currentTarget;
  if (!hasToken() && !requestOf(href).body) return;
  event.preventDefault();
  const outcome = event.currentTarget.closest(".menu").querySelector("[role=status]");
  outcome.textContent = "Downloading…";
  outcome.textContent = await save(href, name) ? "" : "The download failed. Click its link to try again.";
}

/** Fetches an answer and saves it, under `name` if the service gives none. False if that failed. */
export async function save(url, name) {
  const response = await send(url).catch(() => null);
  const content = response?.ok && await response.blob().catch(() => null);
  if (!content) return false;
  const file = URL.createObjectURL(content);
  const named = /filename="(.+)"/.exec(response.headers.get("Content-Disposition"));
  h("a", { href: file, download: named?.[1] ?? name }).click();
  setTimeout(() => URL.revokeObjectURL(file), 60_000);
  return true;
}

/** `tables` labels the answer's CSV tables, in the service's order. */
export function exportMenu(url, title, tables = ["CSV"]) {
  const file = `sumlens-${new URL(url).pathname.split("/").slice(-2).join("-")}`;
  const whole = new URL(url).searchParams.has("size"); // a paged list is exported with no page named
  const csv = tables.map((label, place) => {
    const link = new URL(url);
    link.searchParams.set("format", "csv");
    if (whole) for (const key of ["size", "page"]) link.searchParams.delete(key);
    if (place) link.searchParams.set("table", place + 1);
    return h("a", { href: link, download: `${file}.csv`, onclick: download }, `Download ${label}`);
  });
  const command = h("textarea", { readonly: true, rows: 3, "aria-label": "curl command" }, curl(url));
  const outcome = h("p.hint", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(command.value);
      outcome.textContent = "Copied.";
    } catch {
      // Browsers keep the clipboard from pages that are served over plain HTTP.
      command.select();
      outcome.textContent = "Press Ctrl+C or ⌘C to copy.";
    }
  }
  return h("details.menu", { onkeydown: closeOnEscape },
    h("summary", { "aria-label": `Export ${title}`, "data-key": "export" }, "Export"),
    h("div", {},
      csv,
      h("a", { href: url, download: `${file}.json`, onclick: download }, "Download JSON"),
      h("button", { onclick: copy }, "Copy as curl"),
      command,
      outcome));
}

function closeOnEscape(event) {
  const menu = event.currentTarget;
  if (event.key !== "Escape" || !menu.open) return;
  event.preventDefault(); // or the dialog around it would close too
  menu.open = false;
  menu.querySelector("summary").focus();
}

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
