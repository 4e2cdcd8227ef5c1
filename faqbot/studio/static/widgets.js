// The small parts that every screen is made of.

import { el, icon, show } from "/chat/dom.js";
import { directionOf } from "/chat/text.js";

const TOAST_MS = 8000;
const languageNames = new Intl.DisplayNames("en", { type: "language" });

export const PLUS = "M12 5v14M5 12h14";

export function button(text, onclick, kind = "", attributes = {}) {
  return el("button", { type: "button", class: `button ${kind}`, onclick, ...attributes }, text);
}

export function iconButton(shape, name, onclick) {
  const attributes = { type: "button", class: "icon-button", title: name, "aria-label": name };
  return el("button", { ...attributes, onclick }, icon(shape));
}

export function checkbox(text, checked, onchange, attributes = {}) {
  const box = el("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return el("label", { class: "check", ...attributes }, box, text);
}

/** `choices` are [value, name] pairs. */
export function select(name, choices, chosen, onchange, kind = "") {
  const options = choices.map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text),
  );
  const attributes = { class: `input ${kind}`, "aria-label": name };
  return el(
    "select",
    { ...attributes, onchange: (event) => onchange(event.target.value) },
    options,
  );
}

export function pill(text, tone = "") {
  return el("span", { class: `pill ${tone}` }, text);
}

/** An author's or an asker's words, running their own way whatever stands around them. */
export function words(text, tag = "span", attributes = {}) {
  return el(tag, { dir: directionOf(text) ?? "ltr", ...attributes }, text);
}

/** An English sentence, in which a quotation in another direction keeps its place. */
export function sentence(text) {
  const parts = text.split(/("[^"]*"|“[^”]*”)/);
  return parts.map((part, place) => (place % 2 ? words(part) : part));
}

export function card(title, hint, ...children) {
  const heading = el(
    "div",
    {},
    el("h2", {}, title),
    hint && el("p", { class: "muted small" }, hint),
  );
  return el("section", { class: "card stack", "aria-label": title }, heading, children);
}

export function empty(shape, title, text, ...children) {
  return el(
    "div",
    { class: "empty" },
    icon(shape),
    el("h2", {}, title),
    el("p", {}, text),
    children,
  );
}

export function notice(text, tone = "bad") {
  return el("p", { class: `notice ${tone}` }, sentence(text));
}

/** Rows of a name, a bar filled to `share` (0 to 1) and a figure. */
export function measures(rows) {
  const cells = rows.map(({ name, share, figure = percent(share) }) => {
    const bar = el("i", {});
    bar.style.width = percent(Math.max(share, 0));
    return [name, el("div", { class: "meter" }, bar), el("span", {}, figure)];
  });
  return el("div", { class: "measures" }, cells);
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function languageName(code) {
  try {
    return code === "und" ? "Other" : languageNames.of(code);
  } catch {
    return code || "Other";
  }
}

let toastTimer;

export function toast(text, undo) {
  const place = document.getElementById("toast");
  const action = undo && el("button", { onclick: undo }, "Undo");
  show(place, el("div", { class: "row" }, el("span", {}, sentence(text)), action));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => show(place), TOAST_MS);
}

/** Shows what `content(close)` gives. Resolves to the value given to `close`; Escape gives none. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const box = el("dialog", {
      "aria-label": title,
      oncancel: () => close(),
      onclose: () => close(),
    });
    function close(value) {
      box.close();
      box.remove();
      resolve(value);
    }
    box.append(el("div", { class: "stack" }, el("h2", {}, title), content(close)));
    document.body.append(box);
    box.showModal();
  });
}

/** Resolves to true if the author takes `action`. With no action, it only tells. */
export function ask(title, lines, action, cancel = action ? "Cancel" : "Close") {
  return dialog(title, (close) => [
    [lines].flat().map((line) => (typeof line === "string" ? el("p", {}, sentence(line)) : line)),
    el(
      "footer",
      { class: "row" },
      button(cancel, () => close(false)),
      action && button(action, () => close(true), "primary"),
    ),
  ]);
}
