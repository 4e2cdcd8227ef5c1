// The fields of one intent. Each writes straight into the draft, and its input event bubbles up.

import { el, icon, show } from "/chat/dom.js";
import { directionOf } from "/chat/text.js";
import LANGUAGES from "/chat/languages.js";
import { bot, languages, titleOf } from "./bot.js";
import { tagOf } from "./draft.js";
import { PLUS, button, card, checkbox, iconButton, languageName, select } from "./widgets.js";

const PACKS = Object.keys(LANGUAGES);
const LINK = "";

function changed(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

function textBox(tag, name, value, oninput, attributes = {}) {
  const box = el(tag, { class: "input", "aria-label": name, autocomplete: "off", ...attributes });
  const turn = () => (box.dir = directionOf(box.value) ?? attributes.dir ?? "ltr");
  box.value = value ?? "";
  turn();
  box.addEventListener("input", () => {
    turn();
    oninput(box.value);
  });
  return box;
}

function field(name, control, hint) {
  return el(
    "label",
    { class: "field" },
    el("span", {}, name),
    control,
    hint && el("span", { class: "muted small" }, hint),
  );
}

/** A line for each of `items`, with buttons to add and remove. `line(place, list)` gives its controls. */
function listOf(items, noun, blank, line, dir) {
  const lines = el("div", { class: "lines stack" });
  const list = {
    splice(place, removed, ...added) {
      items.splice(place, removed, ...added);
      draw();
      changed(lines);
      const focused = lines.children[Math.max(place + added.length - 1, 0)];
      (focused?.querySelector(".input") ?? add).focus();
    },
  };
  const add = button(
    [icon(PLUS), `Add ${noun}`],
    () => list.splice(items.length, 0, blank()),
    "add",
  );
  const remove = (place) =>
    iconButton("close", `Remove ${noun} ${place + 1}`, () => list.splice(place, 1));
  const draw = () =>
    show(
      lines,
      items.map((_, place) => el("div", { class: "line", dir }, line(place, list), remove(place))),
    );
  draw();
  return [lines, add];
}

export function naming(draft, isNew) {
  const tag = textBox("input", "Tag", draft.tag, (value) => (draft.tag = value));
  const title = textBox("input", "Title", draft.title, (value) => (draft.title = value));
  tag.placeholder = isNew ? "Made from the title" : "";
  const codes = [...new Set([...languages(), ...PACKS, draft.language])];
  const choices = codes.map((code) => [code, languageName(code)]);
  const language = select("Language", choices, draft.language, (code) => (draft.language = code));
  return el(
    "section",
    { class: "card columns" },
    field("Title", title, "Shown on buttons"),
    field("Tag", tag, "The same in every language"),
    field("Language", language),
  );
}

export function questions(draft, dir) {
  const { patterns, language } = draft;
  function line(place, list) {
    const box = textBox(
      "input",
      `Question ${place + 1}`,
      patterns[place],
      (text) => (patterns[place] = text),
      { lang: language, dir },
    );
    box.addEventListener("keydown", (event) => {
      const beside = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
      if (event.isComposing) return;
      if (event.key === "Enter") list.splice(place + 1, 0, "");
      else if (event.key === "Backspace" && !box.value && !event.repeat && place)
        list.splice(place, 1);
      else if (beside) box.parentNode[beside]?.querySelector("input").focus();
      else return;
      event.preventDefault();
    });
    box.addEventListener("paste", (event) => {
      const pasted = event.clipboardData
        .getData("text")
        .split(/[\r\n]+/)
        .filter((text) => text.trim());
      if (pasted.length < 2) return;
      event.preventDefault();
      list.splice(place, 1, ...[box.value, ...pasted].filter(Boolean));
    });
    return box;
  }
  const hint = draft.fallback
    ? "Examples of what is off topic. The bot declines these, and questions like them."
    : "Ways in which people ask this. Five different wordings are a good start. Enter adds a line.";
  return card(
    "Questions",
    hint,
    listOf(patterns, "question", () => "", line, dir),
  );
}

export function answers({ responses, language }, dir) {
  const line = (place) =>
    textBox(
      "textarea",
      `Answer ${place + 1}`,
      responses[place],
      (text) => (responses[place] = text),
      { lang: language, dir, rows: 3 },
    );
  return card(
    "Answers",
    "With more than one, the bot picks one at random.",
    listOf(responses, "answer", () => "", line, dir),
  );
}

export function buttons(draft) {
  const own = bot.intents.filter(({ fields }) => fields.language === draft.language);
  const titles = new Map(
    [...bot.intents, ...own].map((intent) => [intent.fields.tag, titleOf(intent)]),
  );
  function line(place) {
    const item = draft.buttons[place];
    const name = `Button ${place + 1}`;
    const title = textBox("input", `${name} text`, item.title, (text) => (item.title = text), {
      placeholder: "Text",
    });
    const url = textBox("input", `${name} address`, item.url, (text) => (item.url = text), {
      placeholder: "https://",
      hidden: Boolean(item.tag),
    });
    const missing =
      item.tag && !titles.has(item.tag) ? [[item.tag, `${item.tag} (no such intent)`]] : [];
    const target = select(
      `${name} leads to`,
      [[LINK, "A link"], ...missing, ...titles],
      item.tag ?? LINK,
      (tag) => {
        Object.assign(item, { tag: tag || undefined, url: tag ? undefined : url.value });
        url.hidden = Boolean(tag);
      },
    );
    return [title, target, url];
  }
  return card(
    "Buttons",
    "Under the answer. Each opens a link or asks another intent.",
    listOf(draft.buttons, "button", () => ({}), line),
  );
}

/** `open(intent)` shows a related intent, and `addFollowUp()` starts a new one. */
export function followUps(draft, open, addFollowUp) {
  const related = (label, test) => {
    const found = bot.intents.filter(
      ({ fields }) => fields.language === draft.language && test(fields),
    );
    const links = found.map((intent) => button(titleOf(intent), () => open(intent)));
    return (
      found.length > 0 && el("div", { class: "row" }, el("span", { class: "muted" }, label), links)
    );
  };
  const needs = textBox(
    "input",
    "Only within the topics",
    draft.context_filter.join(", "),
    (text) => {
      draft.context_filter = text
        .split(/[,،፣]/)
        .map((name) => name.trim())
        .filter(Boolean);
    },
    { placeholder: "Any time" },
  );
  const topic = textBox(
    "input",
    "Topic",
    draft.context_set,
    (text) => (draft.context_set = text.trim() || null),
  );
  const effect = draft.context_set ? "set" : draft.context_set === "" ? "end" : "keep";
  topic.hidden = effect !== "set";
  const effects = [
    ["keep", "Keep the topic"],
    ["set", "Start a topic"],
    ["end", "End the topic"],
  ];
  const after = select("After answering", effects, effect, (chosen) => {
    topic.value ||= tagOf(draft);
    topic.hidden = chosen !== "set";
    draft.context_set = { keep: null, set: topic.value || null, end: "" }[chosen];
  });
  return card(
    "Follow-ups",
    "A follow-up, such as “yes”, is understood only after an answer that starts its topic.",
    el(
      "div",
      { class: "columns" },
      field("Only within the topics", needs),
      field("After answering", el("div", { class: "line" }, after, topic)),
    ),
    related("Comes after", (fields) => draft.context_filter.includes(fields.context_set)),
    related("Followed by", (fields) => fields.context_filter.includes(draft.context_set)),
    button([icon(PLUS), "Add follow-up"], addFollowUp, "add"),
  );
}

export function roles(draft) {
  const flag = (name, text) => checkbox(text, draft[name], (checked) => (draft[name] = checked));
  return card(
    "Special roles",
    null,
    flag("small_talk", "Small talk: gives way to a real question in the same message"),
    flag("handoff", "Asks for a person"),
    flag("fallback", "Fallback: its answer is what the bot says when nothing fits"),
  );
}
