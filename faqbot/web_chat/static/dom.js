// Builds elements. Strings always become text nodes, so nobody's words are ever read as HTML.

const SVG = "http://www.w3.org/2000/svg";

const ICONS = {
  send: "M5 12h14M13 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
  restart: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5",
  link: "M8 16L17 7M9 7h8v8",
  unhelpful: "M17 14V4M17 14l-4 7a3 3 0 0 1-3-3v-3H5a2 2 0 0 1-2-2.4l1.5-7A2 2 0 0 1 6.5 4H21v10z",
  done: "M5 12.5l4.5 4.5L19 7.5",
};

/** `el("a", {href, onclick}, "text", child)`. Null and false attributes or children are left out. */
export function el(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

/** Replaces an element's children, given as for `el`. */
export function show(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isGiven(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (isGiven(child)) element.append(child);
  return element;
}

function isGiven(value) {
  return value !== null && value !== undefined && value !== false;
}

/** One of the icons above by its name, or any path on a 24 by 24 grid. */
export function icon(shape) {
  const path = svg("path", { d: ICONS[shape] ?? shape });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}
