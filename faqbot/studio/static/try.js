// The Try chat: the web chat's own rendering, with the reason under each answer.

import { Chat } from "/chat/chat.js";
import { el, show } from "/chat/dom.js";
import { isMiss, unhelpfulButton } from "/chat/turns.js";
import { announce, api, describe, intentFor, titleOf } from "./bot.js";
import { openIntent } from "./edit.js";
import { iconButton, languageName, measures, pill, words } from "./widgets.js";

const SHOWN = 3;
const KINDS = {
  intent: ["Answered", "good"],
  document: ["From a document", "good"],
  generated: ["Generated", "warn"],
  clarify: ["Asked back", "warn"],
  fallback: ["Declined", "bad"],
};

const root = el("div", {});
const chat = new Chat(root, { answer, footer, describe });
let state;

show(
  document.getElementById("try"),
  el(
    "header",
    { class: "row" },
    el("h2", { class: "grow" }, "Try"),
    iconButton("restart", "New conversation", restart),
  ),
  root,
);

export function focusChat() {
  chat.focus();
}

/** Asks as a new user would, without adding to the inbox. */
export function tryQuestion(text) {
  state = undefined;
  chat.send({ text, keep: false });
}

function restart() {
  state = undefined;
  chat.clear();
  chat.focus();
}

async function answer(message, said, signal) {
  const reply = await api("try", { ...message, state });
  signal.throwIfAborted();
  state = reply.state;
  for (const earlier of root.querySelectorAll(".why")) earlier.open = false;
  if (reply.id && (isMiss(reply) || !reply.explanation)) announce("missed");
  return reply;
}

function footer(reply) {
  const report = () => api("unhelpful", { id: reply.id }).then(() => announce("missed"));
  const isRatable = reply.id && !isMiss(reply);
  return el("div", { class: "under" }, isRatable && unhelpfulButton(report), why(reply));
}

function why(reply) {
  const { explanation, language } = reply;
  const name = (tag) => {
    const intent = intentFor(tag, language);
    const attributes = {
      class: "text-button clip",
      title: `Edit ${tag}`,
      onclick: () => openIntent(intentFor(tag, language)),
    };
    return words(intent ? titleOf(intent) : tag, "button", attributes);
  };
  const ranked = (explanation?.scores ?? reply.ranked).slice(0, SHOWN).map((one) => ({
    name: one.tag ? name(one.tag) : words(one.name, "span", { class: "clip", title: one.name }),
    share: one.confidence,
  }));
  const nearest = (explanation?.nearest ?? [])
    .slice(0, SHOWN)
    .map(({ pattern, tag, similarity }) => ({
      name: words(pattern, "span", { class: "clip", title: `${pattern} (${tag ?? "off topic"})` }),
      share: similarity,
    }));
  const section = (title, rows) => rows.length > 0 && [el("h3", {}, title), measures(rows)];
  return el(
    "details",
    { class: "why", open: true },
    el("summary", {}, "Why? ", pill(...KINDS[reply.kind])),
    el(
      "div",
      { class: "stack" },
      el("p", {}, reason(reply)),
      section("Likeliest answers", ranked),
      section("Nearest taught questions", nearest),
      explanation?.terms.length > 0 && [
        el("h3", {}, `Read as ${languageName(explanation.language)}`),
        el(
          "div",
          { class: "row", dir: words(explanation.terms.join(" ")).dir },
          explanation.terms.slice(0, 30).map((term) => pill(term)),
        ),
      ],
      reply.state.context && el("p", { class: "muted" }, "Topic now: ", words(reply.state.context)),
    ),
  );
}

function reason(reply) {
  const { kind, explanation, id } = reply;
  if (!explanation) return isMiss(reply) ? "This leads nowhere now." : "You picked this.";
  const wording = kind === "generated" ? " It is small talk, so a model worded the reply." : "";
  return explanation.reason + wording + (id && isMiss(reply) ? " It is in the inbox." : "");
}
