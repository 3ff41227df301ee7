// Each tab has its own draft, which outlives a reload.

import { ofTab, tryStorage } from "./identity.js";

const STORAGE_KEY = "jgcviz:draft";

/** @typedef {{key?: string, name?: string, adds?: boolean}} KeptDraft */

/** @type {KeptDraft} */
let kept = {};

// It is stored only between two loads, or a duplicated tab would share it.
function claim() {
  kept = ofTab(STORAGE_KEY) ?? kept;
  tryStorage(() => sessionStorage.removeItem(STORAGE_KEY));
}

claim();
addEventListener("pageshow", claim);
addEventListener("pagehide", () =>
  tryStorage(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(kept))),
);

export const keptDraft = () => kept;

/** @param {KeptDraft} draft */
export function keepDraft(draft) {
  kept = draft;
}
