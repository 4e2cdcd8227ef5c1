// What one turn of a conversation looks like.

import { el, icon, show } from "./dom.js";
import { label } from "./labels.js";
import { directionOf, link, paragraphs } from "./text.js";

/** The bot gave no answer, so there is none to rate. */
export function isMiss(reply) {
  return ["fallback", "clarify"].includes(reply.kind);
}

export function askerTurn(text) {
  return el("div", { class: "turn asker" }, speaker("you"), bubble({}, paragraphs(text)));
}

/** `choose(option)` is called for a tapped button. */
export function botTurn(reply, choose) {
  const lang = reply.language || null;
  const numbered = reply.kind === "clarify";
  const text = numbered ? withoutListedOptions(reply) : reply.text;
  const buttons = reply.options.map((option, place) =>
    el(
      "button",
      { class: "choice", dir: directionOf(option.title), onclick: () => choose(option) },
      numbered && el("span", { class: "number" }, place + 1),
      option.title,
    ),
  );
  const links = reply.links.map(({ title, url }) =>
    link(url, { class: "choice", dir: directionOf(title) }, title, icon("link")),
  );
  const choices = [...buttons, ...links].filter(Boolean);
  return el(
    "div",
    { class: "turn bot", "data-kind": reply.kind },
    speaker("bot"),
    bubble({ lang }, paragraphs(text, reply.answer)),
    choices.length > 0 && el("div", { class: "choices", lang }, choices),
  );
}

export function waitingTurn() {
  const dots = [1, 2, 3].map(() => el("i", {}));
  return el("div", { class: "turn waiting", "aria-hidden": "true" }, bubble({}, dots));
}

/** Without `retry`, there is no button. */
export function failureTurn(text, retry) {
  return el(
    "div",
    { class: "turn failure" },
    bubble({ role: "alert" }, paragraphs(text)),
    retry && el("button", { class: "choice", onclick: retry }, icon("restart"), label("retry")),
  );
}

/** `report()` sends the complaint. The button stays in place, so that it keeps the focus. */
export function unhelpfulButton(report, reported = false) {
  const button = el("button", { class: "rating", onclick: complain });
  const say = (shape, name) => show(button, icon(shape), labelled(name));

  function thank() {
    button.setAttribute("aria-disabled", "true");
    say("done", "noted");
  }

  async function complain() {
    if (button.hasAttribute("aria-disabled")) return;
    button.setAttribute("aria-disabled", "true");
    try {
      await report();
      thank();
    } catch {
      button.removeAttribute("aria-disabled");
      say("restart", "retry");
    }
  }

  if (reported) thank();
  else say("unhelpful", "unhelpful");
  return button;
}

function bubble(attributes, children) {
  return el("div", { class: "bubble", ...attributes }, children);
}

function labelled(name, attributes = {}) {
  return el("span", { "data-label": name, ...attributes }, label(name));
}

function speaker(name) {
  return labelled(name, { class: "unseen" });
}

// The text numbers the options for channels that have no room for them. Here the buttons do.
function withoutListedOptions({ text, options }) {
  const isListed = (line) =>
    /^\P{L}*\p{N}/u.test(line) && options.some(({ title }) => line.endsWith(title));
  return text
    .split("\n")
    .filter((line) => !isListed(line))
    .join("\n")
    .trim();
}
