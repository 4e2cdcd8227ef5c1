// An intent while it is being edited: what it was, what it is now, and whether its file moved on.

import { bot, identityOf, write } from "./bot.js";

const CONFLICT = 409;
const TAG_WORDS = 4;

const BLANK = {
  tag: "",
  language: "en",
  title: "",
  patterns: [],
  taught: [],
  responses: [],
  buttons: [],
  context_filter: [],
  context_set: null,
  fallback: false,
  handoff: false,
  small_talk: false,
};

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const oneLine = (text) => text.trim().replace(/\s+/g, " ");

function withoutBlanks(fields) {
  return {
    ...fields,
    tag: oneLine(fields.tag),
    patterns: fields.patterns.filter((text) => text.trim()),
    responses: fields.responses.filter((text) => text.trim()),
    buttons: fields.buttons.filter((item) => item.title || item.url || item.tag),
  };
}

/** `mine`, with what `theirs` added to `base`, and without what it removed. */
function merged(base, mine, theirs) {
  const within = (list) => (item) => list.some((other) => same(other, item));
  const [inBase, inMine, inTheirs] = [base, mine, theirs].map(within);
  return [
    ...mine.filter((item) => inTheirs(item) || !inBase(item)),
    ...theirs.filter((item) => !inBase(item) && !inMine(item)),
  ];
}

export class Draft {
  /** Set when the intent was changed or deleted elsewhere while it had unsaved edits here. */
  outdated = false;

  /** `intent` is null for a new one, which starts as `given` and settles `review` in the inbox. */
  constructor(intent, given = {}, review = {}) {
    this.intent = intent;
    this.review = review;
    this.fields = structuredClone(intent?.fields ?? { ...BLANK, ...given });
    for (const list of [this.fields.patterns, this.fields.responses])
      if (!list.length) list.push("");
    this.base = structuredClone(withoutBlanks(this.fields));
  }

  get changes() {
    const now = Object.entries(withoutBlanks(this.fields));
    return Object.fromEntries(now.filter(([name, value]) => !same(value, this.base[name])));
  }

  get isEdited() {
    return Object.keys(this.changes).length > 0;
  }

  /** The same intent in the files as they are now, if it is still there. */
  get successor() {
    const identity = identityOf(this.intent.fields);
    const twins = bot.intents.filter(({ fields }) => identityOf(fields) === identity);
    const inFile = twins.filter(({ file }) => file.file === this.intent.file.file);
    return inFile.find(({ fields }) => same(fields, this.intent.fields)) ?? inFile[0] ?? twins[0];
  }

  /** Follows the intent into the reloaded files. False if it is no longer as it was. */
  follow() {
    if (!this.intent) return true;
    const { successor } = this;
    this.outdated = !same(successor?.fields, this.intent.fields);
    if (!this.outdated) this.intent = successor;
    return !this.outdated;
  }

  /** Lays the edits over the newer version, or over a new intent if it was deleted. */
  rebased() {
    const next = this.successor ? new Draft(this.successor) : new Draft(null, this.base);
    for (const [name, mine] of Object.entries(this.changes))
      next.fields[name] = Array.isArray(mine)
        ? merged(this.base[name], mine, next.base[name])
        : mine;
    return next;
  }

  get place() {
    const { intent } = this;
    return intent && { file: intent.file.file, version: intent.file.version, index: intent.index };
  }

  /** Resolves to the saved intent. */
  async save() {
    const fields = withoutBlanks(this.fields);
    fields.tag ||= this.intent?.fields.tag ?? tagOf(fields);
    const expect = this.review.expects && !fields.context_filter.length ? fields.patterns[0] : null;
    const sent = this.intent ? this.changes : fields;
    await write("save", {
      tag: fields.tag,
      fields: sent,
      place: this.place,
      ids: this.review.ids,
      expect,
    });
    const { place } = this;
    return (
      bot.intents.find(({ file, index }) => file.file === place?.file && index === place.index) ??
      bot.intents.find((intent) => identityOf(intent.fields) === identityOf(fields))
    );
  }
}

export function isConflict(error) {
  return error.status === CONFLICT;
}

/** The tag that the author wrote, or the one that saving will make. */
export function tagOf(fields) {
  return fields.tag.trim() || freshTag(fields.title.trim() || ownPatterns(fields).join(" "));
}

/** Whether only an asker's words could stand for the intent on a button. */
export function needsTitle(fields) {
  const hasPatterns = fields.patterns.some((text) => text.trim());
  return hasPatterns && !ownPatterns(fields).length && !fields.title.trim() && !fields.fallback;
}

function ownPatterns({ patterns, taught }) {
  const theirs = new Set(taught.map(oneLine));
  return patterns.map(oneLine).filter((text) => text && !theirs.has(text));
}

/** A tag that no intent has, from the first words of `text`. */
export function freshTag(text) {
  const stem =
    text
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.slice(0, TAG_WORDS)
      .join("_") ?? "intent";
  const taken = new Set(bot.intents.map(({ fields }) => fields.tag));
  let tag = stem;
  for (let number = 2; taken.has(tag); number += 1) tag = `${stem}_${number}`;
  return tag;
}
