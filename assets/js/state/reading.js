// Changes to the options that say how dropped files are read.

/**
 * Most roles can be held by one column only, which then loses it.
 * @type {(options: Reading, column: string, role: string) => Reading}
 */
export function withRole(options, column, role) {
  const isShared = ["text", "feature", "shown", "weak", "confidence"].includes(role);
  const { roles } = isShared ? options : withoutRole(options, role);
  const option = role === "id" ? "id_column" : role;
  return { ...options, [option]: undefined, roles: { ...roles, [column]: role } };
}

/**
 * Naming a text ends the guessing of texts, so those that were guessed are named with it.
 * @type {(options: Reading, columns: FirstRows["columns"], column: string) => Reading}
 */
export function withText(options, columns, column) {
  const guessed = columns.filter(({ name, role }) => role === "text" && !options.roles?.[name]);
  const names = [...guessed.map(({ name }) => name), column];
  return names.reduce((named, name) => withRole(named, name, "text"), options);
}

/** @type {(options: Reading, role: string) => Reading} */
export function withoutRole({ roles = {}, ...options }, role) {
  const kept = Object.entries(roles).filter(([, other]) => other !== role);
  return { ...options, roles: Object.fromEntries(kept) };
}

/** @type {(options: Reading, tags: boolean) => Reading} */
export const withTags = (options, tags) => ({ ...options, tags, tag_separator: undefined });

/**
 * The options that would fix the failure, if one click can.
 * @type {(status: DraftStatus, options: Reading) => {text: string, options: Reading} | undefined}
 */
export function remedyFor({ code, subject, adds }, options) {
  if (adds) return; // the project has settled its ids and its features
  if (code === "unusable_ids") {
    return {
      text: "Number the rows",
      options: { ...withoutRole(options, "id"), id_column: "none" },
    };
  }
  if (code === "unusable_column" && subject !== null) {
    return { text: "Only show that column", options: withRole(options, subject, "shown") };
  }
}
