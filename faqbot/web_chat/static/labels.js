// The chat's own words. Everything else that an asker reads comes from the bot.

import LABELS from "./languages.js";

/** A label in the page's language. */
export function label(name) {
  return LABELS[document.documentElement.lang][name];
}

/** Turns the page, and every element marked with a label's name, to `language` if it has labels. */
export function setLanguage(language) {
  if (!Object.hasOwn(LABELS, language)) return;
  document.documentElement.lang = language;
  document.documentElement.dir = LABELS[language].direction;
  document.title = label("title");
  relabel(document);
}

/** `data-label` names an element's text; `data-name` what a control without text is called. */
export function relabel(root) {
  for (const element of root.querySelectorAll("[data-label]")) {
    element.textContent = label(element.dataset.label);
  }
  for (const element of root.querySelectorAll("[data-name]")) {
    const name = label(element.dataset.name);
    element.setAttribute("aria-label", name);
    if (element.matches("textarea")) element.placeholder = name;
    if (element.matches("button")) element.title = name;
  }
  return root;
}
