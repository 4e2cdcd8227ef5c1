// Plain text as paragraphs: each in its own direction, with its addresses as links.

import { el } from "./dom.js";

// An address ends at a space, a quote, or Arabic, Ethiopic or CJK punctuation.
const WEB = String.raw`(?:https?://|\bwww\.)[^\s<>"«»“”،؛؟፡-፨、。，（）]+`;
const MAIL = String.raw`\w[\w.+-]{0,63}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})+`;
const ADDRESS = new RegExp(`(${WEB})|${MAIL}`, "gi");
const SAFE_LINK = /^(https?:\/\/|mailto:|tel:)/i;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** By most words, not by the first letter as `dir="auto"` does: "WiFi لا يعمل" is Arabic. */
export function directionOf(text) {
  const words = text.replace(ADDRESS, " ").match(/[\p{L}\p{M}]+/gu);
  if (!words) return null;
  const leftward = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return leftward * 3 > words.length ? "rtl" : "ltr";
}

/** A link that opens beside the chat, or null for an address that could run a script. */
export function link(url, attributes, ...children) {
  if (!SAFE_LINK.test(url)) return null;
  const target = /^http/i.test(url) && "_blank";
  return el("a", { href: url, target, rel: "noopener noreferrer", ...attributes }, children);
}

/** One paragraph a line. The first place where `marked` stands is highlighted. */
export function paragraphs(text, marked = "") {
  const found = marked ? text.indexOf(marked) : -1;
  const mark = found < 0 ? [0, 0] : [found, found + marked.length];
  let offset = 0;
  return text.split("\n").map((line) => {
    const inLine = mark.map((place) => place - offset);
    offset += line.length + 1;
    return el("p", { dir: directionOf(line) ?? directionOf(text) ?? "ltr" }, linked(line, inLine));
  });
}

function linked(line, [markStart, markEnd]) {
  const part = (start, end) => {
    const [from, to] = [markStart, markEnd].map((place) => Math.min(Math.max(place, start), end));
    const inside = from < to && el("mark", {}, line.slice(from, to));
    return [line.slice(start, from), inside, line.slice(to, end)];
  };
  const parts = [];
  let done = 0;
  for (const match of line.matchAll(ADDRESS)) {
    const address = withoutClosingPunctuation(match[0]);
    const scheme = !match[1] ? "mailto:" : /^www/i.test(address) ? "https://" : "";
    const end = match.index + address.length;
    const words = part(match.index, end);
    parts.push(part(done, match.index), link(scheme + address, { dir: "ltr" }, words) ?? words);
    done = end;
  }
  return [parts, part(done, line.length)];
}

function withoutClosingPunctuation(address) {
  let unopened = address.split(")").length - address.split("(").length;
  let end = address.length;
  while (".,;:!?'’]*".includes(address[end - 1]) || (address[end - 1] === ")" && unopened-- > 0)) {
    end -= 1;
  }
  return address.slice(0, end);
}
