// The Edit screen: the list of intents, and the one that is open.

import { el, icon, show } from "/chat/dom.js";
import LANGUAGES from "/chat/languages.js";
import { directionOf } from "/chat/text.js";
import { bot, describe, languages, mayWrite, on, reload, titleOf, write } from "./bot.js";
import { Draft, freshTag, isConflict, needsTitle, tagOf } from "./draft.js";
import { Finder, languageFilter } from "./finder.js";
import * as form from "./form.js";
import { go } from "./screens.js";
import { PLUS, ask, button, empty, languageName, notice, words } from "./widgets.js";

const PENCIL = "M4 20l1-4L16 5l3 3L8 19z";

const finder = new Finder(openIntent);
const tools = el("div", { class: "row" });
const pane = el("div", { class: "editor", oninput: drawStatus, onchange: drawStatus });
const notes = el("div", { class: "stack" });
const status = el("span", { class: "grow muted", role: "status" });
const discardButton = button("Discard", () =>
  open(draft.intent && new Draft(draft.successor ?? draft.intent)),
);
const saveButton = button("Save", save, "primary", { title: "Ctrl+S" });

let draft = null;
let shownLanguage = null;
let isBusy = false;

show(
  document.getElementById("edit"),
  el("div", { class: "finder" }, el("div", { class: "stack" }, finder.search, tools), finder.list),
  pane,
);

on("findings", drawNotes);
on("intents", () => {
  if (!isBusy) catchUp();
});
addEventListener("beforeunload", (event) => draft?.isEdited && event.preventDefault());

export function focusSearch() {
  go("edit");
  finder.search.select();
}

export async function openIntent(intent) {
  if (!intent || !(await mayLeave())) return;
  const fromList = finder.list.contains(document.activeElement);
  go("edit");
  open(new Draft(intent));
  if (!fromList) pane.querySelector("h1").focus();
}

/** `review` names the inbox's questions that saving it will settle. */
export async function startIntent(fields = {}, review = {}) {
  if (!(await mayLeave())) return;
  go("edit");
  open(new Draft(null, { language: shownLanguage || languages()[0] || "en", ...fields }, review));
  pane.querySelector("input").focus();
}

/** Resolves to whether the draft is now in its file. */
export async function save() {
  if (!draft || isBusy || draft.outdated) return false;
  if (draft.intent && !draft.isEdited) return true;
  const { patterns, responses, fallback, handoff } = draft.fields;
  if (!draft.intent && !fallback && !handoff && !responses.join("").trim()) {
    await ask(
      "Not saved",
      `Write ${patterns.join("").trim() ? "an answer" : "a question and an answer"} first.`,
    );
    return false;
  }
  if (needsTitle(draft.fields)) return askForTitle();
  const focused = document.activeElement.getAttribute("aria-label");
  const scrolled = pane.firstChild.scrollTop;
  const isSaved = await attempt("Not saved", async () => {
    const saved = await draft.save();
    return saved && new Draft(saved);
  });
  pane.firstChild.scrollTop = scrolled;
  pane.querySelector(`[aria-label="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  return isSaved;
}

async function askForTitle() {
  await ask("Not saved", "Write a title first. Without one, others would see an asker's words.");
  pane.querySelector('[aria-label="Title"]').focus();
  return false;
}

function remove() {
  return attempt("Not deleted", async () => {
    await write("delete", { tag: draft.intent.fields.tag, place: draft.place });
    finder.search.focus();
    return null;
  });
}

/** Runs a change, and opens the draft that it resolves to. */
async function attempt(failure, change) {
  isBusy = true;
  try {
    if (!(await mayWrite(draft.intent?.file))) return false;
    pane.querySelector("fieldset").disabled = true;
    const next = await change().catch(async (error) => {
      if (!isConflict(error)) throw error;
      // A change elsewhere in the file is no reason to stop: only this intent is rewritten.
      await reload();
      if (!bot.problem && draft.follow()) return change();
      throw error;
    });
    open(next);
    return true;
  } catch (error) {
    if (draft.outdated) catchUp();
    else await ask(failure, bot.problem ?? describe(error));
    return false;
  } finally {
    isBusy = false;
    pane
      .querySelector("fieldset")
      ?.toggleAttribute("disabled", Boolean(draft.intent?.file.needs_converting));
  }
}

async function addFollowUp() {
  if (needsTitle(draft.fields)) return askForTitle();
  const topic = (draft.fields.context_set ||= tagOf(draft.fields));
  if (!(await save())) return draw();
  const { tag, language } = draft.fields;
  return startIntent({ tag: freshTag(`${tag} follow up`), language, context_filter: [topic] });
}

async function mayLeave() {
  return (
    !draft?.isEdited ||
    ask(
      "Discard your edits?",
      "This intent has edits that are not saved.",
      "Discard",
      "Keep editing",
    )
  );
}

function open(next) {
  draft = next;
  if (draft && shownLanguage) shownLanguage = draft.fields.language;
  draw();
}

function catchUp() {
  if (shownLanguage === null && bot.intents.length) {
    shownLanguage = languages()[0];
    return open(
      draft ?? new Draft(bot.intents.find(({ fields }) => fields.language === shownLanguage)),
    );
  }
  if (!draft) return draw();
  const wasSheet = draft.intent?.file.needs_converting;
  const isCurrent = draft.follow();
  if (!draft.intent || draft.isEdited || (isCurrent && !wasSheet)) {
    drawList();
    drawNotes();
    return drawStatus();
  }
  return open(draft.successor && new Draft(draft.successor));
}

function draw() {
  drawList();
  if (!draft) {
    const hint = "An intent is one subject: the questions that people ask, and the answer.";
    return show(pane, empty(PENCIL, "Pick an intent, or add one", hint));
  }
  const { fields, intent } = draft;
  const dir =
    directionOf([...fields.patterns, ...fields.responses].join(" ")) ??
    (LANGUAGES[fields.language]?.direction ?? "ltr");
  const isSheet = Boolean(intent?.file.needs_converting);
  const heading = el(
    "div",
    { class: "row" },
    el(
      "div",
      { class: "grow" },
      el("h1", { tabindex: -1 }, words(intent ? titleOf(intent) : "New intent")),
      intent && el("p", { class: "muted small" }, place(intent)),
    ),
    intent && translations(intent),
  );
  const parts = [
    form.naming(fields, !intent),
    form.questions(fields, dir),
    form.answers(fields, dir),
    form.buttons(fields),
    form.followUps(fields, openIntent, addFollowUp),
    form.roles(fields),
  ];
  const sheet = el(
    "div",
    { class: "sheet" },
    heading,
    notes,
    el("fieldset", { class: "stack", disabled: isSheet }, parts),
  );
  const deleteButton = intent && !isSheet && button("Delete", remove, "quiet danger");
  show(
    pane,
    el("div", { class: "scroller" }, sheet),
    el("footer", { class: "row" }, deleteButton, status, discardButton, saveButton),
  );
  drawNotes();
  return drawStatus();
}

function place({ file, line }) {
  return line ? `${file.file}, line ${line}` : file.file;
}

function translations(intent) {
  const { fields } = intent;
  const versions = languages()
    .sort()
    .map((language) => {
      const name = languageName(language);
      if (language === fields.language)
        return button(name, () => {}, "", { "aria-current": "true" });
      const version = bot.intents.find(
        (other) => other.fields.tag === fields.tag && other.fields.language === language,
      );
      if (version) return button(name, () => openIntent(version), "quiet");
      const translate = () =>
        startIntent({ ...fields, language, title: "", patterns: [], responses: [] });
      return button([icon(PLUS), name], translate, "quiet", {
        "aria-label": `Translate into ${name}`,
      });
    });
  return (
    versions.length > 1 &&
    el("div", { class: "translations row", role: "group", "aria-label": "Versions" }, versions)
  );
}

function drawList() {
  if (!languages().includes(shownLanguage) && shownLanguage) shownLanguage = "";
  const showOnly = () =>
    finder.show(
      bot.intents.filter(({ fields }) => !shownLanguage || fields.language === shownLanguage),
      draft?.intent,
    );
  const filter = languageFilter(shownLanguage, (language) => {
    shownLanguage = language;
    showOnly();
  });
  show(
    tools,
    filter,
    button([icon(PLUS), "New intent"], () => startIntent(), filter ? "" : "grow"),
  );
  showOnly();
}

function drawNotes() {
  const intent = draft?.intent;
  const own = (bot.findings ?? []).filter(
    ({ tag, file }) => tag === intent?.fields.tag && file === intent?.file.file,
  );
  const choice = (text, ...actions) =>
    el(
      "div",
      { class: "notice warn stack", role: "alert" },
      el("p", {}, text),
      el("div", { class: "row" }, actions),
    );
  const convert = () =>
    mayWrite(intent.file).catch((error) => ask("Not converted", describe(error)));
  show(
    notes,
    draft?.outdated &&
      choice(
        `This intent was ${draft.successor ? "changed" : "deleted"} elsewhere while you were editing it. Nothing was saved.`,
        button("Drop my edits", () => open(draft.successor && new Draft(draft.successor))),
        button("Keep my edits", () => open(draft.rebased())),
      ),
    intent?.file.needs_converting &&
      choice(
        "This intent is in a sheet, which the studio cannot edit as it is.",
        button("Convert the sheet…", convert),
      ),
    own.map(({ message, level }) => notice(message, level === "error" ? "bad" : "warn")),
  );
  notes.hidden = !notes.children.length;
  if (draft?.outdated) notes.scrollIntoView({ block: "nearest" });
}

function drawStatus() {
  if (!draft) return;
  const isUnsaved = draft.isEdited || !draft.intent;
  status.textContent = isUnsaved ? "Not saved yet" : "";
  discardButton.hidden = !isUnsaved;
  saveButton.disabled = !isUnsaved || draft.outdated;
}
