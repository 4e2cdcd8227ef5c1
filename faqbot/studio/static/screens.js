// Which screen is showing. The address's fragment names it, so Back and reloading work.

const SCREENS = ["edit", "inbox", "overview"];
const openers = {};

export let screen = null;

/** `opened()` runs each time the screen comes into view. */
export function whenOpened(name, opened) {
  openers[name] = opened;
}

export function go(name) {
  location.hash = name;
  follow();
}

export function follow() {
  const named = SCREENS.find((name) => location.hash === `#${name}`) ?? SCREENS[0];
  if (named === screen) return;
  screen = named;
  for (const name of SCREENS) {
    document.getElementById(name).hidden = name !== screen;
    const tab = document.querySelector(`nav a[href="#${name}"]`);
    if (name === screen) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  openers[screen]?.();
}

addEventListener("hashchange", follow);
