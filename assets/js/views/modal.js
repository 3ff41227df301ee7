import { h, useLayoutEffect, usePage, useRef } from "./react.js";

/**
 * Each choice gets the form's values. The first is the default.
 * @type {View<{title: string, choices?: Record<string, (values: Record<string, string>) => void>,
 *   danger?: string}>}
 */
export function Dialog({ title, choices = {}, danger, children }) {
  const { dispatch, page } = usePage();
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close(); // gives the focus back
  }, []);
  const close = () => dispatch("set", { dialog: null });
  const names = Object.keys(choices);

  /** @param {React.FormEvent} event */
  function onSubmit(event) {
    event.preventDefault();
    if (!names.length) return; // Enter in a field
    const { dialog } = page.state;
    const { submitter } = /** @type {SubmitEvent} */ (event.nativeEvent);
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(form));
    choices[submitter?.textContent ?? ""]?.(values);
    if (page.state.dialog === dialog) close(); // unless the choice has opened another
  }

  const buttons = names.map((name, place) => {
    const usual = place === 0 ? "primary" : "";
    return h("button", { type: "submit", className: name === danger ? "danger" : usual }, name);
  });
  const cancel = h("button", { onClick: close }, names.length ? "Cancel" : "Close");
  return h(
    "dialog",
    { ref, "aria-label": title, onCancel: close },
    h("form", { onSubmit }, h("h2", title), children, h(".choices", buttons, cancel)),
  );
}
