// What the page knows of the bot, and every request that changes it.

import { Refusal, request } from "/chat/request.js";
import { ask, toast } from "./widgets.js";

// The first request after an edit waits for training, which a large bot or `dnn` makes long.
const PATIENCE_MS = 30 * 60_000;

/** Each intent is `{file, index, line, fields}`, where `file` is one of `files`. */
export const bot = { name: "", files: [], intents: [], findings: null, undo: null, problem: null };

const events = new EventTarget();
const warnedAbout = new Set();
let latestLoad = 0;
let shownLoad = 0;
let shownStamp;
let latestCheck = 0;

/** Events: "reloaded", "intents" (they changed), "findings", "undone", "missed" (in Try). */
export function on(name, listener) {
  events.addEventListener(name, listener);
}

export function announce(name) {
  events.dispatchEvent(new Event(name));
}

export function api(path, body) {
  return request(`/api/${path}`, body, PATIENCE_MS);
}

export function describe(error) {
  return error instanceof Refusal
    ? error.message
    : "The studio has stopped. Run “faqbot studio” again.";
}

export async function reload() {
  const load = ++latestLoad;
  const found = await api("bot").catch((error) => ({ problem: describe(error) }));
  // The older of two loads still counts if it ends first: its caller waits to use it.
  if (load < shownLoad) return;
  shownLoad = load;
  // Drawing the same again would swallow the click that brought the window back.
  const stamp = JSON.stringify([
    found.problem,
    found.undo,
    found.files?.map(({ file, version }) => [file, version]),
  ]);
  bot.problem = null;
  if (stamp !== shownStamp || found.problem) {
    shownStamp = stamp;
    Object.assign(bot, found);
    bot.intents = bot.files.flatMap((file) => file.intents.map((intent) => ({ ...intent, file })));
    announce("intents");
  }
  announce("reloaded");
  if (!bot.problem) check();
}

// Checking trains the bot, so it is ready by the time the author has typed a question.
async function check() {
  const turn = ++latestCheck;
  const found = await api("findings").catch((error) => ({ problem: describe(error) }));
  if (turn !== latestCheck) return;
  Object.assign(bot, found);
  announce("findings");
}

/** Sends a change, and offers to undo it. Throws if it was refused. */
export async function write(path, body) {
  const { done } = await api(path, body);
  await reload();
  toast(done, undo);
}

export async function undo() {
  try {
    toast((await api("undo", {})).done);
  } catch (error) {
    ask("That cannot be undone", describe(error));
  }
  await reload();
  announce("undone");
}

/** Says what writing to `file` cannot keep, once, and converts a sheet. False if the author declines. */
export async function mayWrite(file) {
  if (!file?.cannot_keep.length || warnedAbout.has(file.file)) return true;
  const action = file.needs_converting ? "Convert" : "Go on";
  if (!(await ask(`Before changing ${file.file}`, file.cannot_keep, action))) return false;
  if (file.needs_converting) await write("convert", { file: file.file });
  else warnedAbout.add(file.file);
  return true;
}

/** The bot's languages, the one with most intents first. */
export function languages() {
  const counts = new Map();
  for (const { fields } of bot.intents)
    counts.set(fields.language, (counts.get(fields.language) ?? 0) + 1);
  const own = navigator.language.split("-")[0];
  return [...counts.keys()].sort(
    (a, b) => counts.get(b) - counts.get(a) || (b === own) - (a === own),
  );
}

/** The intent `tag` in `language`, or else in any. */
export function intentFor(tag, language) {
  const versions = bot.intents.filter(({ fields }) => fields.tag === tag);
  return versions.find(({ fields }) => fields.language === language) ?? versions[0];
}

/** A tag that was made from the first question reads better as that question. */
export function titleOf({ fields: { title, tag, patterns } }) {
  const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "");
  const stem = tag.replace(/_[0-9a-f]{4,6}$/, "");
  const isMade = stem.includes("_") && letters(patterns[0] ?? "").startsWith(letters(stem));
  return title || (isMade && patterns[0]) || tag;
}

export function identityOf({ tag, language, context_filter }) {
  return JSON.stringify([tag, language, [...context_filter].sort()]);
}
