// The Overview screen: the traffic, the findings of `faqbot check`, and the author's tests.

import { el, show } from "/chat/dom.js";
import { api, bot, describe, intentFor, languages, on, titleOf } from "./bot.js";
import { messagesPerDay, shareAnswered, total } from "./charts.js";
import { openIntent } from "./edit.js";
import { screen, whenOpened } from "./screens.js";
import {
  button,
  card,
  counted,
  empty,
  languageName,
  measures,
  notice,
  percent,
  pill,
  select,
  sentence,
  words,
} from "./widgets.js";

const BARS = "M5 20v-8M12 20V5M19 20v-11";
const PERIODS = ["7", "30", "90"].map((days) => [days, `Last ${days} days`]);
const FINDINGS_SHOWN = 200;

const traffic = el("div", { class: "sheet-part" });
const findings = el("div", {});
const tests = el("div", {});
let period = "30";

const periodChoice = select(
  "Period",
  PERIODS,
  period,
  (days) => {
    period = days;
    drawTraffic();
  },
  "short",
);

show(
  document.getElementById("overview"),
  el(
    "div",
    { class: "sheet" },
    el("div", { class: "row" }, el("h1", { class: "grow" }, "Overview"), periodChoice),
    traffic,
    card("Findings", "What “faqbot check” says about this bot.", findings),
    card("Tests", "What “faqbot test” says.", tests),
  ),
);

whenOpened("overview", draw);
on("findings", () => screen === "overview" && draw());

function draw() {
  drawTraffic();
  drawFindings();
  drawTests();
}

async function drawTraffic() {
  const asked = period;
  const content = await api(`overview?days=${asked}`).then(plots, (error) =>
    notice(describe(error)),
  );
  if (asked === period) show(traffic, content);
}

function plots({ days, intents, languages: spoken }) {
  const sum = (count) => days.reduce((all, day) => all + count(day), 0);
  const messages = sum(total);
  if (!messages) {
    const hint =
      "Ask something in Try. To see a deployed bot's traffic, start the studio with its DATABASE_URL.";
    return el("div", { class: "card" }, empty(BARS, "No messages in this period", hint));
  }
  const tile = (name, figure) =>
    el(
      "div",
      { class: "card tile" },
      el("span", { class: "muted" }, name),
      el("strong", {}, figure),
    );
  const intentRows = intents.map(([tag, count]) => {
    const intent = intentFor(tag, languages()[0]);
    const name = intent
      ? el(
          "button",
          { class: "text-button clip", onclick: () => openIntent(intentFor(tag, languages()[0])) },
          words(titleOf(intent)),
        )
      : words(tag, "span", { class: "clip" });
    return { name, share: count / intents[0][1], figure: count.toLocaleString("en") };
  });
  const languageRows = spoken.map(([code, count]) => ({
    name: el("span", {}, languageName(code)),
    share: count / messages,
  }));
  return [
    el(
      "div",
      { class: "columns" },
      tile("Messages", messages.toLocaleString("en")),
      tile("Answered", percent(sum((day) => day.answered) / messages)),
      tile("Asked back", percent(sum((day) => day.clarify) / messages)),
      tile("Declined", percent(sum((day) => day.fallback) / messages)),
    ),
    el(
      "div",
      { class: "halves" },
      card("Messages per day", null, messagesPerDay(days)),
      card("Share answered", null, shareAnswered(days)),
      card(
        "Top intents",
        null,
        intentRows.length
          ? measures(intentRows)
          : el("p", { class: "muted" }, "None has answered yet."),
      ),
      card("Languages", null, measures(languageRows)),
    ),
  ];
}

function drawFindings() {
  if (!bot.findings) return show(findings, el("p", { class: "muted" }, "Checking…"));
  if (!bot.findings.length) return show(findings, notice("Nothing needs your attention.", "good"));
  const rows = bot.findings.slice(0, FINDINGS_SHOWN).map((finding) => {
    const intent = bot.intents.find(
      ({ fields, file }) => fields.tag === finding.tag && file.file === finding.file,
    );
    const level = finding.level === "error" ? pill("Error", "bad") : pill("Advice", "warn");
    return row(level, finding.message, finding, intent && button("Edit", () => openIntent(intent)));
  });
  const rest = bot.findings.length - rows.length;
  return show(
    findings,
    el("ul", { class: "findings" }, rows),
    rest > 0 && el("p", { class: "muted" }, `“faqbot check” lists ${rest} more.`),
  );
}

async function drawTests() {
  const { count, failed, error } = await api("tests").catch((failure) => ({
    error: describe(failure),
  }));
  if (error) return show(tests, notice(error));
  if (!count)
    return show(
      tests,
      el("p", { class: "muted" }, "None yet. Tick “Also add a test” in the inbox."),
    );
  if (!failed.length) return show(tests, notice(`${counted(count, "test")} passed.`, "good"));
  const rows = failed.map((test) =>
    row(
      pill("Failed", "bad"),
      `“${test.question}” should give ${test.expected}, but gave ${test.got}.`,
      test,
    ),
  );
  return show(tests, el("ul", { class: "findings" }, rows));
}

function row(level, message, { file, line }, action) {
  const place = [file, line && `line ${line}`].filter(Boolean).join(", ");
  return el(
    "li",
    {},
    level,
    el(
      "div",
      { class: "grow" },
      el("p", {}, sentence(message)),
      el("p", { class: "muted small" }, place),
    ),
    action,
  );
}
