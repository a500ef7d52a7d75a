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

/** Replaces the children, but keeps the reader's place: the focus, and what was typed but not sent. */
export function fill(parent, ...children) {
  const restore = [keepTyping(parent), keepFocus(parent)];
  parent.replaceChildren(...present(children));
  restore.forEach((step) => step());
}

const keyOf = (element) => element.dataset.key ?? element.name;

const twinOf = (old, candidates) =>
  keyOf(old) ? [...candidates].find((each) => keyOf(each) === keyOf(old) && !each.disabled) : null;

/** A field's default is what the address holds. Typing is kept unless that has changed. */
function keepTyping(parent) {
  const fields = () => parent.querySelectorAll("input:not([type=checkbox], [type=radio])");
  const before = [...fields()];
  return () => before.forEach((old) => {
    const field = twinOf(old, fields());
    if (field === old || field?.defaultValue !== old.defaultValue) return;
    field.value = old.value;
    if (old.selectionStart !== null) field.setSelectionRange(old.selectionStart, old.selectionEnd);
  });
}

/** Focus goes to the element with the same `data-key`, or to the one of its class that took its place. */
function keepFocus(parent) {
  const old = document.activeElement;
  if (old === parent || !parent.contains(old)) return () => {};
  const peers = () => [...parent.getElementsByClassName(old.className)];
  const place = peers().indexOf(old);
  const { top, bottom } = old.getBoundingClientRect();
  const watched = old.matches(":focus-visible") && bottom > 0 && top < innerHeight;
  return () => {
    const heir = twinOf(old, parent.querySelectorAll("[data-key]")) ?? peers()[place] ?? peers().at(-1);
    if (!heir) parent.tabIndex = -1;
    (heir ?? parent).focus({ preventScroll: true });
    if (watched) (heir ?? parent).scrollIntoView({ block: "nearest" });
  };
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
