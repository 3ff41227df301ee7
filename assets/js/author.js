// The name that this browser's actions are recorded under.

import { ask } from "./dialogs.js";
import { byId, element } from "./dom.js";
import { author, randomId, setAuthor } from "./identity.js";
import { emit, state } from "./state.js";

export function startAuthor() {
  // On a shared server everybody needs a name, or undo would take back other people's labels.
  if (state.facts.shared && !author()) setAuthor(`Guest ${randomId(2)}`);
  byId("author").onclick = rename;
  addEventListener("storage", show);
  show();
}

function show() {
  byId("author").textContent = author() || "Your name";
}

async function rename() {
  const name = element("input", { value: author(), maxLength: 60, required: state.facts.shared, pattern: ".*\\S.*", ariaLabel: "Name" });
  const note = element("p.hint", {}, "It is saved with each of your actions. Undo takes back only those made under this name.");
  if (!(await ask("Who is labeling?", [name, note], [{ text: "Save", value: "save" }]))) return;
  setAuthor(name.value.replace(/\p{Cc}|\p{Cs}/gu, " ").trim());
  show();
  emit("author");
  emit("view");
}
