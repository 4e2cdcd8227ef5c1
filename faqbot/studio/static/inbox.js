// The Inbox screen: what the bot missed, in groups, each taught with one click.

import { el, show } from "/chat/dom.js";
import { api, bot, describe, intentFor, mayWrite, on, titleOf, write } from "./bot.js";
import { openIntent, startIntent } from "./edit.js";
import { pickIntent } from "./finder.js";
import { screen, whenOpened } from "./screens.js";
import { tryQuestion } from "./try.js";
import {
  ask,
  button,
  checkbox,
  counted,
  empty,
  iconButton,
  languageName,
  notice,
  percent,
  pill,
  words,
} from "./widgets.js";

const TRAY = "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5";
const WORDINGS_SHOWN = 5;
const PLAUSIBLE = 0.3;
const MOVES = {
  ArrowDown: "nextSibling",
  j: "nextSibling",
  ArrowUp: "previousSibling",
  k: "previousSibling",
};
const REASONS = {
  fallback: ["Declined", "bad"],
  unanswered: ["Asked back, nothing picked", "warn"],
  picked: ["Picked from “Did you mean…?”", "accent"],
  unhelpful: ["Marked not helpful", "warn"],
};

const day = new Intl.DateTimeFormat("en", { day: "numeric", month: "short" });
const summary = el("p", { class: "muted" });
const list = el("div", { class: "stack" });
const heading = el("h1", { tabindex: -1 }, "Inbox");

let expects = false;
let latestLoad = 0;
let isBusy = false;

show(
  document.getElementById("inbox"),
  el(
    "div",
    { class: "sheet" },
    el(
      "div",
      { class: "row" },
      el("div", { class: "grow" }, heading, summary),
      checkbox("Also add a test", expects, (checked) => (expects = checked), {
        title: "An expectation for “faqbot test”",
      }),
      iconButton("restart", "Refresh", load),
    ),
    list,
  ),
);

whenOpened("inbox", () => {
  show(list, el("p", { class: "empty muted" }, "Grouping the questions…"));
  load();
});
on("undone", () => screen === "inbox" && load());
on("missed", () => screen === "inbox" && load());

async function load() {
  const turn = ++latestLoad;
  const {
    groups = [],
    questions,
    error,
  } = await api("inbox").catch((failure) => ({ error: describe(failure) }));
  if (turn !== latestLoad) return;
  const isPartial =
    groups.reduce((sum, group) => sum + idsOf(group.wordings).length, 0) < questions;
  summary.textContent = `What the bot missed, the most asked first.${isPartial ? ` These are the ${groups.length} largest groups.` : ""}`;
  const nothing = empty(
    TRAY,
    "Nothing is waiting",
    "Questions come here when the bot declines them, has to ask back, or an asker marks its answer as not helpful.",
  );
  show(list, error ? notice(error) : groups.length ? groups.map(groupCard) : nothing);
  if (document.activeElement === document.body)
    list.querySelector(".group")?.focus({ preventScroll: true });
}

function idsOf(wordings) {
  return wordings.flatMap(({ ids }) => ids);
}

function groupCard(group) {
  const { wordings, language } = group;
  const left = new Set();
  const chosen = () => wordings.filter((wording) => !left.has(wording));
  const texts = () => chosen().map(({ text }) => text);
  const likeliest = intentFor(group.likeliest, language);
  const isPlausible = likeliest && group.confidence >= PLAUSIBLE;

  async function settle(path, body, target) {
    if (isBusy) return;
    isBusy = true;
    try {
      if (!(await mayWrite(target?.file))) return;
      await write(path, { ...body, ids: idsOf(chosen()) });
      const rest = left.size > 0 && groupCard({ ...group, wordings: [...left], reasons: {} });
      const next = rest || card.nextSibling || card.previousSibling;
      card.replaceWith(...(rest ? [rest] : []));
      (next ?? heading).focus();
      if (!next) load();
    } catch (error) {
      ask("Not saved", describe(error));
    } finally {
      isBusy = false;
    }
  }

  /** Without `intent`, the questions are off topic. */
  function teach(intent) {
    // A test starts a new conversation, where no follow-up is open.
    const expect = expects && !intent?.fields.context_filter.length ? texts()[0] : null;
    const fallback = bot.intents.find(
      ({ fields }) => fields.fallback && fields.language === language,
    );
    return settle(
      "teach",
      { texts: texts(), language, tag: intent?.fields.tag ?? null, expect },
      intent ?? fallback,
    );
  }

  async function teachOther() {
    const intent = await pickIntent("Add to which intent?", language);
    if (intent) teach(intent);
  }

  const action = (key, text, onclick, kind = "") =>
    button(text, onclick, kind, { "data-key": key, title: `Key: ${key.toUpperCase()}` });
  const actions = el(
    "div",
    { class: "row" },
    likeliest &&
      action(
        "a",
        el("span", { class: "clip" }, "Add to “", words(titleOf(likeliest)), "”"),
        () => teach(intentFor(group.likeliest, language)),
        isPlausible ? "primary" : "",
      ),
    action("i", "Other intent…", teachOther),
    action(
      "n",
      "New intent",
      () =>
        startIntent(
          { patterns: texts(), taught: texts(), language },
          { ids: idsOf(chosen()), expects },
        ),
      isPlausible ? "" : "primary",
    ),
    action("o", "Off topic", () => teach(null)),
    action("t", "Try", () => tryQuestion(texts()[0]), "quiet"),
    action("d", "Dismiss", () => settle("dismiss", {}), "quiet"),
  );

  const rows = wordings.map((wording) => {
    const times =
      wording.ids.length > 1 && el("span", { class: "muted small" }, `×${wording.ids.length}`);
    return checkbox([words(wording.text), times], true, (checked) => {
      left[checked ? "delete" : "add"](wording);
      for (const control of actions.children) control.disabled = !chosen().length;
    });
  });
  const more = rows.length - WORDINGS_SHOWN;
  const count = idsOf(wordings).length;
  const card = el(
    "article",
    {
      class: "card group",
      tabindex: 0,
      "aria-label": wordings[0].text,
      onkeydown: (event) => onKey(card, event),
    },
    el("div", { class: "times" }, el("strong", {}, count), count === 1 ? "time" : "times"),
    el(
      "div",
      { class: "stack" },
      el("h2", { lang: language }, words(wordings[0].text)),
      facts(group),
      rows.length > 1 &&
        el(
          "div",
          { lang: language },
          rows.slice(0, WORDINGS_SHOWN),
          more > 0 &&
            el(
              "details",
              {},
              el("summary", { class: "muted", lang: "en" }, counted(more, "more wording")),
              rows.slice(WORDINGS_SHOWN),
            ),
        ),
      likeliest && suggestion(group, likeliest),
      actions,
    ),
  );
  return card;
}

function facts({ reasons, language, latest, answered_now, unhelpful }) {
  const rejected = unhelpful.map((tag) => intentFor(tag, language)).filter(Boolean);
  const edit = (intent) => () => openIntent(intentFor(intent.fields.tag, language));
  return el(
    "div",
    { class: "row small" },
    Object.keys(reasons).map((reason) => pill(...REASONS[reason])),
    answered_now && pill("Answered by now", "good"),
    el(
      "span",
      { class: "muted" },
      `${languageName(language)} · last on ${day.format(latest * 1000)}`,
    ),
    rejected.map((intent) =>
      el(
        "button",
        { class: "text-button", onclick: edit(intent) },
        "Edit the answer of “",
        words(titleOf(intent)),
        "”",
      ),
    ),
  );
}

function suggestion({ confidence }, intent) {
  return el(
    "div",
    { class: "likeliest small" },
    el(
      "p",
      {},
      "Likeliest: ",
      words(titleOf(intent), "strong"),
      el("span", { class: "muted" }, ` · ${percent(confidence)}`),
    ),
    words(intent.fields.responses[0] ?? "", "p", { class: "clip muted" }),
  );
}

function onKey(card, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // The key's place too, so that the letters work on an Arabic or Amharic layout.
  const key = /^[a-z]$|^Arrow/.test(event.key)
    ? event.key
    : event.code.replace(/^Key/, "").toLowerCase();
  const control = !event.repeat && card.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!MOVES[key] && !control) return;
  event.preventDefault();
  if (control) control.click();
  else card[MOVES[key]]?.focus();
}
