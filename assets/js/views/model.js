import { counted } from "../words.js";
import { EncoderNotes } from "./encoders.js";
import { ModelEditor } from "./model_editor.js";
import { h, usePage, useState } from "./react.js";
import { SourcesLink } from "./sources.js";

/** @type {View} */
export function ModelCard() {
  const { form } = usePage().state;
  const [isOpen, setOpen] = useState(false);
  const change = h(
    "button.link",
    { title: "Choose or tune the model", "aria-expanded": isOpen, onClick: () => setOpen(!isOpen) },
    "Change",
  );
  return h(
    "section.card.model.revealing",
    h(".heading", h("h2", "Model"), change),
    h("#model-summary", form && summaryOf(form)),
    h(SourcesLink),
    form && isOpen && h(ModelEditor, { form, close: () => setOpen(false) }),
  );
}

/** @param {ModelForm} form */
function summaryOf(form) {
  const { spec, models, parameters, views, account, warnings } = form;
  const used = views.filter((view) => view.on).length;
  const changed = parameters.filter(({ value, usual }) => value !== usual).length;
  return [
    h("p.name", new Map(models).get(String(spec.name))),
    h(
      "p.hint.name",
      used < views.length ? `${used} of ${views.length} views` : counted(used, "view"),
      changed > 0 && ` · ${counted(changed, "setting")} changed`,
    ),
    warnings.map((warning) => h("p.warning.name", { role: "status" }, warning)),
    account.map(([heading, phrase]) =>
      h("p.account", { title: phrase }, h("b", heading), ` ${phrase}`),
    ),
    h(EncoderNotes, { form }),
  ];
}
