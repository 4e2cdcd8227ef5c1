// The web chat: a Chat that talks to /api/chat.

import { Chat } from "./chat.js";
import { el, icon } from "./dom.js";
import { label, setLanguage } from "./labels.js";
import { Refusal, request } from "./request.js";
import { isMiss, unhelpfulButton } from "./turns.js";

const WELCOME = { payload: "start" };
const KEPT_EXCHANGES = 50;
const FAILURES = { 413: "tooLong", 429: "slowDown" };

const query = new URLSearchParams(location.search);
const preferred = (query.get("language") || navigator.language).split("-")[0].toLowerCase();
const storageKey = `faqbot:${location.pathname}:${preferred}`;

// The last reply's token carries the conversation on, so it needs no cookie.
let exchanges = recall();

const chat = new Chat(document.querySelector("main"), { answer, footer, describe });

async function answer(message, said, signal) {
  const token = exchanges.at(-1)?.reply.token;
  const reply = await request("api/chat", { ...message, token, language: preferred });
  signal.throwIfAborted();
  reply.ratable = Boolean(said) && !isMiss(reply);
  exchanges = [...exchanges, { said, reply }].slice(-KEPT_EXCHANGES);
  remember();
  setLanguage(reply.language);
  return reply;
}

function footer(reply) {
  if (!reply.ratable) return null;
  return unhelpfulButton(async () => {
    await request("api/feedback", { token: reply.token, id: reply.id, helpful: false });
    reply.reported = true;
    remember();
  }, reply.reported);
}

function describe(error) {
  return label(error instanceof Refusal ? (FAILURES[error.status] ?? "failed") : "unreachable");
}

// The tab's storage lets a conversation outlive a reload. Where a browser blocks it, as many do in
// a frame, the conversation lasts as long as the page.
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey)) ?? [];
  } catch {
    return [];
  }
}

function remember() {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(exchanges));
  } catch {
    // See `recall`.
  }
}

function restart() {
  exchanges = [];
  remember();
  chat.clear();
  chat.send(WELCOME);
}

function addHeaderButton(name, onclick) {
  const button = el("button", { class: "icon-button", "data-name": name, onclick }, icon(name));
  document.querySelector("header").append(button);
}

addHeaderButton("restart", restart);
if (query.has("embedded")) {
  const close = () => parent.postMessage("faqbot:close", "*");
  addHeaderButton("close", close);
  addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && close());
}

for (const language of ["en", preferred, exchanges.at(-1)?.reply.language]) setLanguage(language);
for (const { said, reply } of exchanges) chat.restore(said, reply);
if (!exchanges.length) chat.send(WELCOME);

// On a phone, the keyboard would cover the welcome.
if (matchMedia("(pointer: fine)").matches) {
  chat.focus();
  addEventListener("focus", () => document.activeElement === document.body && chat.focus());
}
