// Starts the studio: the bar on top, and the keys that work everywhere.

import { el, icon, show } from "/chat/dom.js";
import { api, bot, on, reload, undo } from "./bot.js";
import { focusSearch, save, startIntent } from "./edit.js";
import "./inbox.js";
import "./overview.js";
import { follow, go, screen } from "./screens.js";
import { focusChat } from "./try.js";
import { ask, button, iconButton } from "./widgets.js";

const KEYBOARD = "M3 6h18v12H3zM7 10h0M12 10h0M17 10h0M8 14h8";

// By the key's place, so that they work on any layout.
const WITH_ALT = {
  Digit1: () => visit("edit"),
  Digit2: () => visit("inbox"),
  Digit3: () => visit("overview"),
  Digit4: focusChat,
  KeyN: () => startIntent(),
};

const KEYS = [
  ["Alt+1, 2, 3, 4", "Edit, Inbox, Overview, Try"],
  ["Ctrl+K", "Search intents"],
  ["Alt+N", "New intent"],
  ["Ctrl+S", "Save"],
  ["Ctrl+Z", "Undo the last change (outside a text box)"],
  ["↑ ↓", "Move in a list, or between the inbox's groups"],
  ["A, I, N", "Add a group to its likeliest, another or a new intent"],
  ["O, T, D", "Mark a group off topic, try it, dismiss it"],
];

const undoButton = button(
  [icon("M9 14L4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3"), "Undo"],
  undo,
  "quiet",
);
show(
  document.getElementById("tools"),
  undoButton,
  iconButton(KEYBOARD, "Keyboard shortcuts", showKeys),
);

function showKeys() {
  ask(
    "Keyboard shortcuts",
    el(
      "div",
      { class: "keys" },
      KEYS.map(([keys, effect]) => [el("kbd", {}, keys), el("span", {}, effect)]),
    ),
  );
}

function visit(name) {
  document.activeElement.blur();
  go(name);
  document
    .querySelector(`#${name} :is(.group, .intent-list [tabindex="0"], select.short)`)
    ?.focus();
}

function actionFor(event) {
  const isTyping = event.target.matches("textarea, input:not([type=checkbox])");
  const isCommand = event.ctrlKey || event.metaKey;
  // On a Mac, Option with a key types a letter.
  if (event.altKey)
    return !isCommand && !(isTyping && /Mac/.test(navigator.platform)) && WITH_ALT[event.code];
  if (!isCommand || event.shiftKey) return null;
  const letter = /^[a-z]$/.test(event.key)
    ? event.key
    : event.code.replace("Key", "").toLowerCase();
  return { k: focusSearch, s: screen === "edit" && save, z: !isTyping && bot.undo && undo }[letter];
}

function drawBar() {
  const problem = document.getElementById("problem");
  problem.textContent = bot.problem;
  problem.hidden = !bot.problem;
  document.getElementById("bot-name").textContent = bot.name;
  document.title = `${bot.name} · faqbot studio`;
  undoButton.disabled = !bot.undo;
  undoButton.title = bot.undo ?? "";
}

let latestCount = 0;

async function countWaiting() {
  const turn = ++latestCount;
  const { count, most } = await api("waiting").catch(() => ({ count: 0 }));
  if (turn !== latestCount) return;
  const badge = document.getElementById("waiting");
  badge.textContent = count === most ? `${count}+` : count;
  badge.hidden = !count;
}

addEventListener("keydown", (event) => {
  const action = !document.querySelector("dialog") && actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action();
});

// The author may come back from another program in which they changed the files.
addEventListener("focus", reload);

on("reloaded", drawBar);
on("findings", drawBar);
on("reloaded", countWaiting);
on("missed", countWaiting);

await reload();
follow();
