// The controls that override the readers' guesses.

import { withoutRole, withRole, withTags, withText } from "../state/reading.js";
import { counted } from "../words.js";
import { optionsOf } from "./pieces.js";
import { h } from "./react.js";

const ROLES = {
  id: "Id",
  text: "Text",
  picture: "Picture",
  feature: "Feature",
  shown: "Shown only",
  labels: "Labels",
  truth: "Truth",
  weak: "Weak labels",
  confidence: "Confidence",
};
/**
 * Each option's flag, its name on the page, and its hint or its choices.
 * @type {Record<string, [string, string, string | Record<string, Setting>]>}
 */
const FIELDS = {
  unlabeled: ["unlabeled", "Means no label", "Unknown; n/a"],
  tag_separator: ["tag-separator", "Tags are parted by", "|"],
  encoding: ["encoding", "Encoding", "cp1251"],
  sheet: ["sheet", "Sheet", "name"],
  header: ["header", "Header", { yes: true, no: false }],
  header_rows: ["header-rows", "Header rows", { one: 1, two: 2, three: 3 }],
  decimal: ["decimal", "Decimal mark", { point: ".", comma: "," }],
  combine: ["combine", "Like files are", { "more samples": "rows", "more views": "columns" }],
  encoders: ["encoder", "Pretrained model", { none: "none" }],
  views: ["view", "Views", "colour=r,g,b; shape=edge_*"],
  ignore: ["", "Not features", "names or patterns"],
  previews: ["previews", "Previews", "folder"],
  descriptors: ["descriptors", "Descriptors", "pixels, hog, colour"],
  picture_size: ["picture-size", "Picture size", { "thumbnails only": 0, "2048 pixels": 2048 }],
  samples_in: ["samples-in", "Samples are", { rows: "rows", columns: "columns" }],
  image_shape: ["image-shape", "Image shape", "28x28"],
  image_order: ["image-order", "Pixels run", { "row by row": "C", "column by column": "F" }],
};
const SINGLES = {
  id_column: ["id", "Ids"],
  labels: ["labels", "Labels"],
  truth: ["truth", "Truth"],
};
/**
 * What the page calls each command-line flag.
 * @type {Record<string, string>}
 */
const WORDS = {
  ...Object.fromEntries(Object.values(FIELDS).map(([flag, name]) => [flag, name])),
  "id-column": "Ids",
  labels: "Labels",
  truth: "Truth",
  "weak-labels": "Weak labels",
  "text-column": "Text",
  "image-column": "Picture",
  ignore: "Shown only",
  role: "Feature",
  tags: "A sample has: any number of tags",
  "no-tags": "A sample has: one class",
  "keep-repeats": "Add repeats too",
  header: "Header: yes",
  "no-header": "Header: no",
  "combine rows": "Like files are: more samples",
  "combine columns": "Like files are: more views",
};

/**
 * The server's messages name command-line flags, and the page has controls in their place.
 * @param {string} message
 */
export function inPageWords(message) {
  const plain = message.replace(/: --weak-labels .*\.$/, ".");
  return plain.replace(/--([a-z-]*[a-z](?: rows| columns)?)( none)?/g, (flag, name, none) => {
    if (!WORDS[name]) return flag;
    return none ? `“${WORDS[name]}: None”` : `“${WORDS[name]}”`;
  });
}

/**
 * @type {(table: FirstRows, options: Reading, set: (options: Reading) => void) => React.ReactNode}
 */
export function firstRows({ title, rows, width, columns }, options, set) {
  const roleOf = (/** @type {FirstRows["columns"][0]} */ { name, role }) =>
    options.roles?.[name] ?? role ?? "";
  const choose = (/** @type {string} */ name, /** @type {string} */ role) =>
    set(role === "text" ? withText(options, columns, name) : withRole(options, name, role));
  const heads = columns.map((column) =>
    h(
      "th",
      { className: roleOf(column) },
      h("b", { title: column.name }, column.name),
      h(
        "select",
        {
          "aria-label": `Role of ${column.name}`,
          value: roleOf(column),
          disabled: column.isFixed,
          onChange: ({ currentTarget }) => choose(column.name, currentTarget.value),
        },
        !roleOf(column) && optionsOf([["", "…"]]),
        optionsOf(Object.entries(ROLES)),
      ),
    ),
  );
  const lines = columns[0]?.cells.map((_, row) =>
    h(
      "tr",
      columns.map((column) =>
        h("td", { className: roleOf(column), title: column.cells[row] }, column.cells[row]),
      ),
    ),
  );
  const part = columns.length < width ? `${columns.length} of ` : "";
  const size = `${counted(rows, "row")}, ${part}${counted(width, "column")}`;
  return h(
    "section",
    { key: title },
    h("h3", `${title}: ${size}`),
    h(".first-rows", { tabIndex: 0 }, h("table", h("tbody", h("tr", heads), lines))),
  );
}

/**
 * @type {(status: DraftStatus, options: Reading, set: (options: Reading) => void) =>
 *   React.ReactNode}
 */
export function singleRoles({ tables, names, adds }, options, set) {
  const columns = tables.flatMap((table) => table.columns);
  const choice = (/** @type {string} */ option, /** @type {string[]} */ [role, name]) => {
    const files = role === "id" || names.length < 2 ? [] : names;
    const roles = Object.entries(options.roles ?? {});
    const found =
      role === "id"
        ? tables.find(({ ids }) => ids)?.ids
        : columns.find((column) => column.role === role)?.name;

    /** @param {string} value */
    function choose(value) {
      const isColumn = value !== "none" && !files.includes(value);
      if (isColumn) set(withRole(options, value, role));
      else set({ ...withoutRole(options, role), [option]: value });
    }

    const chosen = roles.find(([, other]) => other === role)?.[0];
    const isOpen = role !== "id" && columns.some((column) => !column.role);
    const value = `${options[option] ?? chosen ?? found ?? (isOpen ? "" : "none")}`;
    const offered = [...new Set([...columns.map((column) => column.name), ...files])];
    return h(
      "label",
      name,
      h(
        "select",
        { value, onChange: ({ currentTarget }) => choose(currentTarget.value) },
        !value && optionsOf([["", "…"]]),
        optionsOf([["none", role === "id" ? "None: number the rows" : "None"]]),
        optionsOf(offered.map((one) => [one, one])),
      ),
    );
  };
  return h(
    ".fields",
    Object.entries(SINGLES).map(([option, names]) => choice(option, names)),
    !adds &&
      h(
        "label",
        "A sample has",
        h(
          "select",
          {
            value: options.tags ? "tags" : "class",
            onChange: ({ currentTarget }) => set(withTags(options, currentTarget.value === "tags")),
          },
          optionsOf([
            ["class", "One class"],
            ["tags", "Any number of tags"],
          ]),
        ),
      ),
  );
}

/** @type {(options: Reading, set: (options: Reading) => void) => React.ReactNode} */
export function otherFields(options, set) {
  const field = (/** @type {string} */ option) => {
    const [, name, choices] = FIELDS[option];
    const value = options[option];

    /** @param {unknown} now */
    function take(now) {
      if (JSON.stringify(now) !== JSON.stringify(value)) set({ ...options, [option]: now });
    }

    if (typeof choices !== "string") {
      const chosen = Object.keys(choices).find((text) => choices[text] === value) ?? "guess";
      return h(
        "label",
        name,
        h(
          "select",
          { value: chosen, onChange: ({ currentTarget }) => take(choices[currentTarget.value]) },
          ["guess", ...Object.keys(choices)].map((text) => h("option", text)),
        ),
      );
    }
    const isList = choices.includes(";"); // as its example shows

    /** @param {React.FocusEvent<HTMLInputElement>} event */
    function onBlur({ currentTarget }) {
      const text = currentTarget.value.trim();
      if (!text) take(undefined);
      else take(isList ? text.split(/\s*;\s*/) : text);
    }
    const defaultValue = [value ?? []].flat().join("; ");
    return h(
      "label",
      name,
      h("input", {
        placeholder: choices,
        autoComplete: "off",
        defaultValue,
        onBlur,
        onKeyDown({ key, currentTarget }) {
          if (key === "Enter") currentTarget.blur();
        },
      }),
    );
  };
  const offered = Object.keys(FIELDS).filter((name) => options.tags || name !== "tag_separator");
  return h(".fields", offered.map(field));
}
