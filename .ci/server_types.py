"""Write ``assets/js/server.d.ts`` from the Python types of what the routes send.

With ``--check`` it only fails if the file is out of date.
"""

import dataclasses
import json
import sys
import typing
from collections.abc import Mapping, Sequence
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from jgcviz.core.inspection.explanation import Explanation
from jgcviz.core.inspection.facts import ProjectFacts
from jgcviz.core.inspection.frames import CountedClass, Tally
from jgcviz.core.inspection.model_account import ModelForm
from jgcviz.core.inspection.sample_card import Preview, SampleCard
from jgcviz.core.intake.first_rows import TableTop
from jgcviz.core.intake.uploads import UploadStatus
from jgcviz.core.labeling.actions import Delivery
from jgcviz.core.labeling.assignments import Offer
from jgcviz.core.labeling.splitting import Part
from jgcviz.core.llm.asker import Disclosure
from jgcviz.core.quality.next_step import Advice
from jgcviz.core.quality.report import ReportWords
from jgcviz.core.search.finder import Choices, Colours
from jgcviz.core.search.traits import Cluster
from jgcviz.store.audits import AuditProgress
from jgcviz.store.remarks import Flag
from jgcviz.web import replies
from jgcviz.worker import Status

TARGET = Path(__file__).parents[1] / "assets/js/server.d.ts"
HEADING = "// What the routes send. `make types` writes this file from the Python types.\n"

# The types that these hold are written too.
REPLIES = (
    Advice,
    Choices,
    Cluster,
    Colours,
    Delivery,
    Disclosure,
    Explanation,
    Flag,
    ModelForm,
    Offer,
    Part,
    Preview,
    ProjectFacts,
    SampleCard,
    UploadStatus,
    replies.AuditFindings,
    replies.Catalogue,
    replies.ErrorReply,
    replies.FrameReply,
    replies.History,
    replies.Insights,
    replies.Roster,
    replies.SmallHeatmaps,
    replies.Sorting,
    replies.Sources,
    replies.StartedAudit,
)
NAMES_IN_SCRIPTS = {
    AuditProgress: "OpenAudit",
    CountedClass: "ServerClass",
    ReportWords: "AuditReport",
    SampleCard: "Card",
    Status: "Work",
    TableTop: "FirstRows",
    Tally: "Labels",
    UploadStatus: "DraftStatus",
    replies.AuditFindings: "Findings",
    replies.History: "HistoryPage",
    replies.PageStatus: "Status",
    replies.SmallHeatmaps: "Heatmaps",
}
PLAIN = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "unknown",
}


def typescript(kind: Any, declared: dict[str, str]) -> str:
    """Named types are added to ``declared``."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind in PLAIN:
        return PLAIN[kind]
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin is None:
        name = NAMES_IN_SCRIPTS.get(kind, kind.__name__)
        declared[name] = declaration(kind, declared)
        return name
    inner = [typescript(part, declared) for part in parts if part is not Ellipsis]
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(inner))
    if origin in (dict, Mapping):
        return f"Record<string, {inner[1]}>"
    if origin in (list, Sequence) or Ellipsis in parts:
        return f"({inner[0]})[]" if " | " in inner[0] else f"{inner[0]}[]"
    if origin is tuple:
        return f"[{', '.join(inner)}]"
    raise TypeError(f"{kind} has no TypeScript form.")


def declaration(kind: Any, declared: dict[str, str]) -> str:
    if issubclass(kind, Enum):
        return "".join(f"\n  | {json.dumps(member.value)}" for member in kind)
    if not (typing.is_typeddict(kind) or dataclasses.is_dataclass(kind)):
        raise TypeError(f"{kind} is neither a TypedDict nor a dataclass.")
    optional = getattr(kind, "__optional_keys__", ())
    fields = (
        f"  {name}{'?' if name in optional else ''}: {typescript(hint, declared)};\n"
        for name, hint in get_type_hints(kind).items()
    )
    return f" {{\n{''.join(fields)}}}"


def main() -> None:
    declared: dict[str, str] = {}
    for reply in REPLIES:
        typescript(reply, declared)
    text = HEADING + "".join(f"\ntype {name} ={body};\n" for name, body in sorted(declared.items()))
    if "--check" not in sys.argv:
        TARGET.write_text(text, "utf-8")
    elif TARGET.read_text("utf-8") != text:
        sys.exit(f"{TARGET.name} is out of date. Run `make types`.")


if __name__ == "__main__":
    main()
