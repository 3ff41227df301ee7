// A sample's text, with its title, and with the passage that counted marked.

import { Group, h, useEffect, useMemo, useRef } from "./react.js";

const PORTION = 20_000; // characters; the browser lays out only the portions in view

/** @type {(text: string) => React.ReactNode} */
function inPortions(text) {
  if (text.length <= 2 * PORTION) return text;
  const portions = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    const gap = text.slice(start + PORTION, start + 2 * PORTION).search(/\s/);
    end = start + PORTION + gap + 1;
    portions.push(h("span.portion", text.slice(start, end)));
  }
  return portions;
}

/** @type {View<{preview?: Preview, passage?: string | null}>} */
export function SampleText({ preview, passage }) {
  const mark = useRef(/** @type {HTMLElement | null} */ (null));
  const content = useMemo(() => {
    const [text, title] = [preview?.text ?? "", preview?.title ?? ""];
    const start = passage ? text.indexOf(passage) : -1;
    const end = start < 0 ? 0 : start + (passage?.length ?? 0);

    /** @type {(from: number, to: number) => React.ReactNode} */
    function marked(from, to) {
      const [first, last] = [start, end].map((at) => Math.min(to, Math.max(from, at)));
      return [
        inPortions(text.slice(from, first)),
        last > first &&
          h("mark", { ref: mark, title: "The passage that counted most" }, text.slice(first, last)),
        inPortions(text.slice(last, to)),
      ];
    }

    const body = title ? text.length - text.slice(title.length).trimStart().length : 0;
    return [title && h("b.title", marked(0, title.length)), marked(body, text.length)];
  }, [preview, passage]);
  useEffect(() => {
    const box = mark.current?.closest(".text");
    const top = (/** @type {Element} */ element) => element.getBoundingClientRect().top;
    if (box && mark.current) box.scrollTop += top(mark.current) - top(box) - 24;
  }, [content]);
  return h(Group, content, preview?.is_cut && " …");
}
