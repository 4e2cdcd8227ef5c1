// <script src="https://your-bot.example/embed.js" defer></script> adds the chat to a site.
// A classic script that stands alone, because a module from another origin would need CORS.
(() => {
  const script = document.currentScript;
  const { color = "#4f46e5", side, label } = script.dataset;
  const language = script.dataset.language || document.documentElement.lang || navigator.language;
  const names = {}; // The server fills in each language's title.
  const name = label || names[language.split("-")[0].toLowerCase()] || names.en;
  const edge = { left: "left", right: "right" }[side] ?? "inset-inline-end";
  const address = new URL(`./?embedded&language=${encodeURIComponent(language)}`, script.src);

  // A constructed sheet in a shadow root: the site's CSS and its content policy leave it alone.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    button, iframe { position: fixed; z-index: 2147483000; ${edge}: 20px; border: 0; }
    button {
      bottom: 20px; width: 56px; height: 56px; padding: 14px; border-radius: 50%;
      color: #fff; cursor: pointer; box-shadow: 0 4px 16px #0004;
    }
    button:focus-visible { outline: 2px solid #000; box-shadow: 0 0 0 5px #fff; }
    svg { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
    iframe {
      bottom: 88px; width: 390px; height: min(640px, 100dvh - 108px); border-radius: 16px;
      background: Canvas; box-shadow: 0 0 0 1px #0001, 0 12px 40px #0004;
    }
    @media (max-width: 480px), (max-height: 480px) {
      iframe { inset: 0; width: 100%; height: 100%; border-radius: 0; }
    }
    @media print { button, iframe { display: none; } }
  `);

  const picture = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const shape = picture.appendChild(document.createElementNS(picture.namespaceURI, "path"));
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");

  const launcher = document.createElement("button");
  launcher.title = name;
  launcher.style.background = color;
  launcher.setAttribute("aria-label", name);
  launcher.append(picture);

  const frame = document.createElement("iframe");
  frame.title = name;

  function setOpen(open) {
    // The chat loads at the first click, so a visitor who never asks costs the bot nothing.
    if (open && !frame.src) frame.src = address;
    frame.hidden = !open;
    launcher.setAttribute("aria-expanded", open);
    const bubble =
      "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-6l-4 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z";
    shape.setAttribute("d", open ? "M6 9l6 6 6-6" : bubble);
  }

  launcher.addEventListener("click", () => {
    setOpen(frame.hidden);
    if (!frame.hidden) frame.focus();
  });
  addEventListener("message", (event) => {
    if (event.source !== frame.contentWindow || event.data !== "faqbot:close") return;
    setOpen(false);
    launcher.focus();
  });

  const host = document.createElement("faqbot-chat");
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(launcher, frame);
  setOpen(false);
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
