// Building elements. Strings always become text nodes, so users' text is never read as markup.

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "button.primary". Children that are null or false are left out. */
export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  const { style, dataset, ...rest } = properties;
  if (classes.length) node.classList.add(...classes);
  Object.assign(node, name === "button" ? { type: "button" } : {}, rest);
  Object.assign(node.dataset, dataset);
  for (const [key, value] of Object.entries(style ?? {})) node.style.setProperty(key, value);
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(3).filter((child) => child != null && child !== false));
  return node;
}

const shown = new WeakMap();

/** Refill a node only when `key` changes: a click dies if its button is replaced under it. */
export function refill(node, key, build) {
  const text = JSON.stringify(key);
  if (shown.get(node) === text) return;
  shown.set(node, text);
  fill(node, build());
}

export function press(buttons, isPressed) {
  for (const button of buttons) button.setAttribute("aria-pressed", isPressed(button));
}

export const number = new Intl.NumberFormat("en").format;
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export function progressBar(share) {
  return element("progress", share > 0 ? { max: 1, value: share } : {});
}
