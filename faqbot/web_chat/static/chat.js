// A conversation on the screen. It knows no server: the web chat and the studio each bring one.

import { el, icon } from "./dom.js";
import { relabel } from "./labels.js";
import { askerTurn, botTurn, failureTurn, waitingTurn } from "./turns.js";

const TOO_LARGE = 413;

export class Chat {
  #log = el("div", { class: "log", role: "log", tabindex: 0, "data-name": "conversation" });
  #box = el("textarea", { rows: 1, enterkeyhint: "send", "data-name": "question" });
  #queue = Promise.resolve();
  #cleared = new AbortController();
  #bot;

  /**
   * `bot.answer(message, said, signal)` resolves to a reply, and `signal` tells it that the
   * conversation was cleared meanwhile. `bot.footer(reply)` gives what stands under a reply, and
   * `bot.describe(error)` the words for a failure.
   */
  constructor(root, bot) {
    this.#bot = bot;
    const send = el("button", { class: "icon-button", "data-name": "send" }, icon("send"));
    const form = el("form", { class: "composer" }, this.#box, send);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#box.value.trim();
      this.#write("");
      this.focus();
      if (text) this.send({ text });
    });
    this.#box.addEventListener("keydown", (event) => {
      // Amharic and Chinese keyboards use Enter to finish a letter.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    this.#box.addEventListener("input", () => this.#turnBox());
    root.classList.add("chat");
    root.append(this.#log, form);
    relabel(root);
  }

  /** Sends `{text}` or `{payload}`, shown as `said`. Messages are answered in the order sent. */
  send(message, said = message.text) {
    const { signal } = this.#cleared;
    this.#show(said && askerTurn(said));
    const waiting = this.#show(waitingTurn());
    this.#enqueue(message, said, waiting, signal);
  }

  /** Shows an earlier exchange again. */
  restore(said, reply) {
    this.#show(said && askerTurn(said));
    this.#show(this.#replyTurn(reply));
  }

  clear() {
    this.#cleared.abort();
    this.#cleared = new AbortController();
    this.#queue = Promise.resolve();
    this.#log.replaceChildren();
  }

  focus() {
    this.#box.focus();
  }

  #enqueue(message, said, waiting, signal) {
    this.#queue = this.#queue.then(async () => {
      if (signal.aborted) return;
      const turn = await this.#bot
        .answer(message, said, signal)
        .then((reply) => this.#replyTurn(reply))
        .catch((error) => this.#failureTurn(error, message, said, signal));
      if (signal.aborted) return;
      waiting.replaceWith(turn);
      this.#reveal(turn);
    });
  }

  #replyTurn(reply) {
    const turn = botTurn(reply, ({ payload, title }) => this.send({ payload }, title));
    turn.append(this.#bot.footer(reply) ?? "");
    return turn;
  }

  #failureTurn(error, message, said, signal) {
    const retry = () => {
      const waiting = waitingTurn();
      turn.replaceWith(waiting);
      this.focus();
      this.#enqueue(message, said, waiting, signal);
    };
    const mustShorten = error.status === TOO_LARGE;
    if (mustShorten && !this.#box.value) this.#write(message.text);
    const turn = failureTurn(this.#bot.describe(error), !mustShorten && retry);
    return turn;
  }

  #write(text) {
    this.#box.value = text;
    this.#turnBox();
  }

  // While it is empty, the box runs the way of the page and of its placeholder.
  #turnBox() {
    this.#box.dir = this.#box.value ? "auto" : "";
  }

  #show(turn) {
    if (turn) this.#reveal(this.#log.appendChild(turn));
    return turn;
  }

  // Not scrollIntoView, which would also scroll the site around an embedded chat.
  #reveal(turn) {
    const startOfLongReply = turn.offsetTop - 12;
    this.#log.scrollTop = Math.min(this.#log.scrollHeight, startOfLongReply);
  }
}
