// The overview's two plots over days, as SVG.

import { el, svg } from "/chat/dom.js";
import { percent } from "./widgets.js";

const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [420, 180, 38, 158, 8];
const SERIES = { answered: "Answered", clarify: "Did you mean…?", fallback: "Declined" };

const dayName = new Intl.DateTimeFormat("en", { day: "numeric", month: "short", timeZone: "UTC" });
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function total(day) {
  return day.answered + day.clarify + day.fallback;
}

export function messagesPerDay(days) {
  const busiest = Math.max(...days.map(total));
  const ceiling = roundedUp(busiest);
  const width = ((WIDTH - LEFT) / days.length) * 0.72;
  const bars = days.map((day, place) => {
    let below = 0;
    const parts = Object.keys(SERIES).map((series) => {
      below += day[series];
      const [x, y] = [across(place, days) - width / 2, up(below / ceiling)];
      const height = (day[series] / ceiling) * (BOTTOM - TOP);
      return svg("rect", { class: `series-${series}`, x, y, width, height });
    });
    const figures = Object.entries(SERIES).map(([series, name]) => `${name}: ${day[series]}`);
    return svg("g", {}, svg("title", {}, [nameOf(day), ...figures].join("\n")), parts);
  });
  const legend = Object.entries(SERIES).map(([key, name]) =>
    el("span", { class: `series-${key}` }, name),
  );
  return [
    plot(
      `Messages per day; ${busiest} on the busiest`,
      days,
      (share) => compact.format(share * ceiling),
      bars,
    ),
    el("div", { class: "legend row muted small" }, legend),
  ];
}

export function shareAnswered(days) {
  const points = days
    .map((day, place) => ({ day, x: across(place, days), share: day.answered / total(day) }))
    .filter(({ day }) => total(day));
  const line = svg("polyline", {
    points: points.map(({ x, share }) => `${x},${up(share)}`).join(" "),
  });
  const dots = points.map(({ day, x, share }) =>
    svg(
      "circle",
      { cx: x, cy: up(share), r: 2.5 },
      svg("title", {}, `${nameOf(day)}: ${percent(share)}`),
    ),
  );
  return plot(
    `Share answered per day; ${percent(points.at(-1).share)} on the last`,
    days,
    percent,
    [line, dots],
  );
}

function plot(description, days, tickName, marks) {
  const rules = [0, 0.5, 1].map((share) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: up(share), y2: up(share) }),
    svg("text", { x: LEFT - 6, y: up(share) + 4, "text-anchor": "end" }, tickName(share)),
  ]);
  const middle = Math.floor(days.length / 2);
  const dates = [
    [days[0], LEFT, "start"],
    [days[middle], across(middle, days), "middle"],
    [days.at(-1), WIDTH, "end"],
  ].map(([day, x, anchor]) =>
    svg("text", { x, y: HEIGHT - 4, "text-anchor": anchor }, nameOf(day)),
  );
  const attributes = { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" };
  return svg("svg", { ...attributes, "aria-label": description }, rules, dates, marks);
}

// To a number whose half is round too, for the rule in the middle.
function roundedUp(count) {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(count / 2)));
  return Math.ceil(count / step) * step;
}

function across(place, days) {
  return LEFT + ((place + 0.5) * (WIDTH - LEFT)) / days.length;
}

function up(share) {
  return BOTTOM - share * (BOTTOM - TOP);
}

function nameOf(day) {
  return dayName.format(new Date(day.date));
}
