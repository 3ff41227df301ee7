// Small parts that several views use.

import { colourOf, symbolOf } from "../colours.js";
import { KEYS } from "../state/outlook.js";
import { classById } from "../state/selectors.js";
import { h, usePage } from "./react.js";

/** @type {View<{labelClass?: LabelClass}>} */
function Swatch({ labelClass }) {
  const { facts } = usePage().state;
  return h(`span.swatch.${symbolOf(facts, labelClass)}`, {
    style: { "--colour": colourOf(facts, labelClass) },
  });
}

/** @param {LabelClass} [labelClass] */
export const swatch = (labelClass) => h(Swatch, { labelClass });

/** @type {(labelClass: LabelClass, cap?: string) => React.ReactNode} */
export const keyed = (labelClass, cap = KEYS[labelClass.key ?? -1]) => [
  h("kbd", cap),
  swatch(labelClass),
  h("span.name", breakable(labelClass.name)),
];

/** @type {(text: React.ReactNode) => React.ReactNode} */
export const hint = (text) => text && h("p.hint", text);

/** @type {(title: string, content: React.ReactNode[]) => React.ReactNode} */
export const section = (title, content) =>
  content.length > 0 && h("section", h("h3", title), content);

/** @type {(tag: "th" | "td", texts: string[]) => React.ReactNode} */
export function tableRow(tag, texts) {
  const cells = texts.map((text) => h(tag, text));
  return h("tr", cells);
}

/** @param {Work | undefined} work */
export const progressOf = (work) =>
  work?.busy && [
    h("span", `${work.step}…`),
    h("progress", { max: 1, value: work.share || undefined }),
  ];

/**
 * @type {(options: Record<string, React.ReactNode>, chosen: string, choose: (value: string) =>
 *   void, hints?: Record<string, string>) => React.ReactNode}
 */
export const segments = (options, chosen, choose, hints) =>
  h(
    ".segments",
    Object.entries(options).map(([value, text]) =>
      h(
        "button",
        { "aria-pressed": value === chosen, title: hints?.[value], onClick: () => choose(value) },
        text,
      ),
    ),
  );

/**
 * A link that opens a dialog.
 * @type {View<{dialog: OpenDialog, title?: string}>}
 */
export function DialogLink({ dialog, title, children }) {
  const { dispatch } = usePage();
  return h("button.link", { title, onClick: () => dispatch("set", { dialog }) }, children);
}

/** @type {(options: [string | number, string][]) => React.ReactNode} */
export const optionsOf = (options) => options.map(([value, text]) => h("option", { value }, text));

/**
 * Lets a name such as `card_not_working` wrap between its words.
 * @type {(name: string) => React.ReactNode}
 */
export const breakable = (name) => name.split(/(?<=[_/.])/).map((part) => [part, h("wbr")]);

/** @type {(state: State, id: number) => React.ReactNode} */
export const named = (state, id) =>
  h("span.name", swatch(classById(state, id)), " ", breakable(classById(state, id)?.name ?? ""));
