// Modal questions and passing messages.

import { element } from "./dom.js";

export const isDialogOpen = () => Boolean(document.querySelector("dialog[open]"));

/** Resolves to the chosen button's value, or to null. The first button is the default. */
export function ask(title, body, choices = []) {
  const buttons = choices.map(({ text, value, kind }, place) =>
    element(`button.${kind ?? (place ? "plain" : "primary")}`, { type: "submit", value }, text),
  );
  const cancel = element("button", { onclick: () => dialog.close() }, choices.length ? "Cancel" : "Close");
  const form = element("form", { method: "dialog" }, element("h2", {}, title), body, element(".choices", {}, buttons, cancel));
  const dialog = element("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((done) => {
    dialog.onclose = () => {
      dialog.remove();
      done(dialog.returnValue || null);
    };
  });
}

export function toast(text) {
  document.querySelector(".toast")?.remove();
  const message = element(".toast", { role: "status" }, text);
  document.body.append(message);
  setTimeout(() => message.remove(), 2500 + 40 * text.length);
}
