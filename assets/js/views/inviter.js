// The box that invites an annotator, and their link, which can be shown only this once.

import { isLocal, linkAt, publicAddress } from "../state/links.js";
import { hint } from "./pieces.js";
import { Group, h, usePage, useState } from "./react.js";

/**
 * @type {View<{link: {name: string, path: string} | null,
 *   invite: (name: string) => Promise<boolean>}>}
 */
export function Inviter({ link, invite }) {
  const { facts } = usePage().state;
  const [name, setName] = useState("");
  const [address, setAddress] = useState(() => publicAddress(location.href, facts.hosts));
  if (!facts.shared) {
    return hint("To invite annotators, start “jgcviz serve” with --host 0.0.0.0 or --allow-host.");
  }

  async function send() {
    if (name.trim() && (await invite(name.trim()))) setName("");
  }

  return h(
    Group,
    h(
      ".bar",
      h("input", {
        placeholder: "An annotator’s name",
        "aria-label": "Annotator’s name",
        value: name,
        maxLength: 60,
        autoComplete: "off",
        onChange: ({ currentTarget }) => setName(currentTarget.value),
        onKeyDown: onEnter(send),
      }),
      h("button.once", { disabled: !name.trim(), onClick: send }, "Invite"),
    ),
    link &&
      h(
        "#invitation",
        h(Link, { key: link.path, name: link.name, url: linkAt(address, link.path) }),
        h(
          "label",
          "The address at which they reach this server",
          h("input", {
            value: address,
            onChange: ({ currentTarget }) => setAddress(currentTarget.value),
            onKeyDown: onEnter(),
          }),
        ),
        isLocal(address) &&
          h(
            "p.warning",
            "This address works on this machine only. Put in its address on your network.",
          ),
      ),
  );
}

/** @type {View<{name: string, url: string}>} */
function Link({ name, url }) {
  const [copied, setCopied] = useState("");
  const copy = () =>
    navigator.clipboard.writeText(url).then(
      () => setCopied(url),
      () => {},
    );
  return h(
    Group,
    h("p", "Send this link to ", h("b", name), " alone. It is shown only now."),
    h(
      ".bar",
      h("input", {
        "aria-label": "Link",
        readOnly: true,
        autoFocus: true,
        value: url,
        onFocus: ({ currentTarget }) => currentTarget.select(),
        onKeyDown: onEnter(),
      }),
      // Over plain HTTP there is no clipboard, but the link is selected.
      navigator.clipboard && h("button", { onClick: copy }, copied === url ? "Copied" : "Copy"),
    ),
  );
}

/**
 * Enter would close the dialog.
 * @type {(act?: () => void) => (press: React.KeyboardEvent) => void}
 */
const onEnter = (act) => (press) => {
  if (press.key !== "Enter" || press.nativeEvent.isComposing) return;
  press.preventDefault();
  act?.();
};
