// A searchable list of intents: beside the editor, and in the dialog that picks one.

import { el, show } from "/chat/dom.js";
import { bot, languages, titleOf } from "./bot.js";
import { button, counted, dialog, languageName, select, words } from "./widgets.js";

const MOST_SHOWN = 300;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** Loose enough that nobody has to type accents, vowel marks or a hamza. */
function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/[\p{Mn}ـ]/gu, "")
    .toLowerCase();
}

export class Finder {
  search = el("input", {
    class: "input",
    type: "search",
    dir: "auto",
    placeholder: "Search intents",
    "aria-label": "Search intents",
  });
  list = el("div", { class: "intent-list", role: "group", "aria-label": "Intents" });
  #intents = [];
  #current = null;
  #pick;

  constructor(pick) {
    this.#pick = pick;
    this.search.addEventListener("input", () => this.#draw());
    this.search.addEventListener("keydown", (event) => {
      const first = this.list.querySelector("button");
      if (event.isComposing || !["ArrowDown", "Enter"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter") first?.click();
      else first?.focus();
    });
    this.list.addEventListener("keydown", (event) => {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      const rows = [...this.list.querySelectorAll("button")];
      const place = rows.indexOf(event.target) + STEPS[event.key];
      (place < 0 ? this.search : rows[place])?.focus();
    });
  }

  show(intents, current = null) {
    [this.#intents, this.#current] = [intents, current];
    this.#draw();
  }

  #draw() {
    const sought = fold(this.search.value).split(/\s+/).filter(Boolean);
    const has = (text) => sought.every((word) => fold(text).includes(word));
    const named = this.#intents.filter(({ fields }) => has(`${fields.tag} ${fields.title}`));
    const worded = sought.length
      ? this.#intents.filter(({ fields }) => [...fields.patterns, ...fields.responses].some(has))
      : [];
    const found = [...new Set([...named, ...worded])];
    const shown = found.slice(0, MOST_SHOWN);
    // One stop for Tab, however long the list: the arrow keys move within it.
    const stop = shown.includes(this.#current) ? this.#current : shown[0];
    const hadFocus = this.list.contains(document.activeElement);
    const rest = found.length - shown.length;
    show(
      this.list,
      shown.map((intent) => this.#row(intent, intent === stop, sought.length > 0 && has)),
      !found.length && el("p", { class: "muted" }, "No intent matches."),
      rest > 0 && el("p", { class: "muted" }, `${rest} more. Search to find them.`),
    );
    if (hadFocus) this.list.querySelector('[tabindex="0"]')?.focus();
  }

  #row(intent, isStop, has) {
    const { fields } = intent;
    const match = has && [...fields.patterns, ...fields.responses].find(has);
    const facts = [
      counted(fields.patterns.length, "question"),
      fields.context_filter.length > 0 && "follow-up",
      fields.fallback && "fallback",
      this.#intents.some((other) => other.fields.language !== fields.language) &&
        languageName(fields.language),
    ];
    return el(
      "button",
      {
        type: "button",
        tabindex: isStop ? 0 : -1,
        "aria-current": intent === this.#current && "true",
        onclick: () => this.#pick(intent),
      },
      words(titleOf(intent), "strong", { class: "clip" }),
      words(match || facts.filter(Boolean).join(" · "), "span", { class: "clip muted small" }),
    );
  }
}

/** Chooses which language a list shows; "" is all of them. Nothing for a bot with one. */
export function languageFilter(chosen, onchange) {
  const choices = languages().map((code) => [code, languageName(code)]);
  return (
    choices.length > 1 &&
    select("Language shown", [["", "All languages"], ...choices], chosen, onchange)
  );
}

/** Resolves to the intent that the author picks, in `language` where it has that version. */
export function pickIntent(title, language) {
  const translated = new Set(
    bot.intents
      .filter(({ fields }) => fields.language === language)
      .map(({ fields }) => fields.tag),
  );
  const offered = bot.intents.filter(
    ({ fields }) =>
      !fields.fallback && (fields.language === language || !translated.has(fields.tag)),
  );
  return dialog(title, (close) => {
    const finder = new Finder(close);
    finder.show(offered);
    return [
      finder.search,
      finder.list,
      el(
        "footer",
        { class: "row" },
        button("Cancel", () => close()),
      ),
    ];
  });
}
