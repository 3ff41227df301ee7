// Asking a language model: what will be sent and where, and how the run goes on.

import { call, causeOf } from "../effects/requests.js";
import { Dialog } from "./modal.js";
import { hint, optionsOf, progressOf } from "./pieces.js";
import { h, useEffect, usePage, useState } from "./react.js";

const USUAL_LIMIT = "300";
const TYPING_PAUSE = 200; // milliseconds

/** The last form of this tab, so that a stopped run is resumed with one click. */
let lastForm = { url: "", model: "", limit: USUAL_LIMIT };

/** @param {typeof lastForm} form */
const bodyOf = ({ url, model, limit }) => ({ url, model, limit: limit ? Number(limit) : null });

/** @type {(form: typeof lastForm) => {found?: Disclosure, failure?: string}} */
function useDisclosure(form) {
  const { state } = usePage();
  const [reply, setReply] = useState(
    /** @type {{form?: object, found?: Disclosure, failure?: string}} */ ({}),
  );
  useEffect(() => {
    if (!form.model.trim()) return;
    let isWanted = true;
    const take = (/** @type {object} */ parts) => isWanted && setReply({ form, ...parts });
    const ask = () =>
      call(state, "llm/preview", bodyOf(form)).then(
        (found) => take({ found }),
        (error) => take({ failure: causeOf(error) }),
      );
    const timer = setTimeout(ask, TYPING_PAUSE);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [form, state.labels?.revision]);
  return reply.form === form ? reply : {};
}

/** @type {View} */
export function LlmDialog() {
  const { state, dispatch } = usePage();
  const servers = state.facts.llmServers;
  const [form, setForm] = useState({ ...lastForm, url: lastForm.url || servers[0] });
  const { found, failure } = useDisclosure(form);

  /** @type {(name: keyof typeof form) => Attributes} */
  const bound = (name) => ({
    value: form[name],
    onChange: ({ currentTarget }) => setForm({ ...form, [name]: currentTarget.value }),
  });

  function Send() {
    lastForm = form;
    call(state, "llm", bodyOf(form)).catch((error) => dispatch("say", causeOf(error)));
  }

  // Nothing can be sent before the page has said what and where.
  return h(
    Dialog,
    { title: "Ask a language model", choices: found?.samples ? { Send } : {} },
    h(
      "#llm.bar",
      h("label", "Server", h("select", bound("url"), optionsOf(servers.map((url) => [url, url])))),
      h(
        "label.grow",
        "Model",
        h("input", { ...bound("model"), required: true, autoFocus: true, maxLength: 200 }),
      ),
      h(
        "label",
        "Samples, at most",
        h("input", { ...bound("limit"), type: "number", min: 1, placeholder: "all" }),
      ),
    ),
    failure && h("p.failure", { role: "alert" }, failure),
    found && [h("p#disclosure", found.summary), h("pre#prompt", { tabIndex: 0 }, found.prompt)],
    hint(
      "Its answers become weak labels. With a limit, jgcviz asks where they help most. " +
        "The classes’ descriptions and your first labels shape the prompt.",
    ),
  );
}

/** @type {View<Work>} */
export function Asking(work) {
  const { state, dispatch } = usePage();
  const [dismissed, setDismissed] = useState(false);
  useEffect(() => setDismissed(false), [work.busy]);
  if (work.busy) {
    const stop = () =>
      call(state, "llm/stop", {}).catch((error) => dispatch("say", causeOf(error)));
    return h(
      "#asking",
      h("b", "A language model is being asked."),
      h("span.grow", "Label on: its answers are saved as they come."),
      progressOf(work),
      h("button", { onClick: stop }, "Stop"),
    );
  }
  return (
    !dismissed &&
    h(
      "#asking.failed",
      { role: "alert" },
      h("span.grow", `The language model stopped. ${work.failure}`),
      h("button.link", { "aria-label": "Dismiss", onClick: () => setDismissed(true) }, "×"),
    )
  );
}
