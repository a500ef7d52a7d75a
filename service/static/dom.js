// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** `on…` properties are listeners; `--…` are CSS variables, as the policy bars style attributes. */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter(Boolean);

/** Replaces the children. Focus moves to the new element with the same `data-key`, or stays near. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...present(children));
  if (!focused) return;
  const keyed = [...parent.querySelectorAll("[data-key]")];
  const heir = keyed.find((each) => each.dataset.key === focused.dataset.key && !each.disabled);
  if (!heir) parent.tabIndex = -1;
  (heir ?? parent).focus({ preventScroll: true });
}

/** A link to a document's own address, or nothing unless that is http(s). */
export function outsideLink(address, ...children) {
  if (typeof address !== "string" || !/^https?:\/\//i.test(address)) return null;
  return h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, children);
}

/** The text with its matches marked. Offsets count code points, which `slice` on a string does not. */
export function marked(text, matches = []) {
  const points = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const [from, end] of [...matches].sort((a, b) => a[0] - b[0])) {
    const start = Math.max(from, done);
    if (end <= start) continue;
    pieces.push(points.slice(done, start).join(""), h("mark", {}, points.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}

export const notice = (title, ...advice) =>
  h("div.notice", {}, h("strong", {}, title), h("p", {}, advice));

export const hint = (...text) => h("p.hint", {}, text);
