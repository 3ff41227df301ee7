"""A project's last study, as plain JSON in its folder. A study can always be run again, so what
cannot be written or read is passed over."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jgcviz.core.inspection.study.findings import Findings, Panel
from jgcviz.core.inspection.study.plan import Plan
from jgcviz.errors import InputError
from jgcviz.store.classes import LabelClass
from jgcviz.writers.tables import whole_file

_DAMAGE = (OSError, ValueError, KeyError, TypeError)
_ARRAYS = {"positions": np.float32, "labeled": bool}  # of a panel


class Archive:
    def __init__(self, project: Path, *, writable: bool) -> None:
        self._folder, self._writable = project / "study", writable

    def keep_request(self, plan: Plan, *, is_open: bool) -> None:
        self._write("request", {"plan": plan.settings(), "open": is_open})

    def request(self) -> tuple[Plan, bool] | None:
        """The last settings, and whether their study was still running."""
        with suppress(*_DAMAGE):
            kept = self._read("request")
            return Plan.of(**kept["plan"]), kept["open"]
        return None

    def keep_findings(self, findings: Findings, basis: str) -> None:
        self._write("findings", vars(findings) | {"basis": basis})

    def findings(self) -> tuple[Findings, str] | None:
        with suppress(*_DAMAGE):
            kept = self._read("findings")
            basis = kept.pop("basis")
            panels = (
                Panel(**one | {name: np.array(one[name], kind) for name, kind in _ARRAYS.items()})
                for one in kept["panels"]
            )
            restored = {
                "plan": Plan.of(**kept["plan"]),
                "classes": tuple(LabelClass(**one) for one in kept["classes"]),
                "measurements": pd.DataFrame(kept["measurements"]),
                "comparison": kept["comparison"] and pd.DataFrame(kept["comparison"]),
                "panels": tuple(panels),
                "drawn_classes": np.array(kept["drawn_classes"]),
                "notes": tuple(kept["notes"]),
            }
            return Findings(**kept | restored), basis
        return None

    def _read(self, name: str) -> Any:
        return json.loads((self._folder / f"{name}.json").read_bytes())

    def _write(self, name: str, content: dict[str, Any]) -> None:
        if self._writable:
            with suppress(OSError, InputError):
                self._folder.mkdir(exist_ok=True)
                with whole_file(self._folder / f"{name}.json") as file:
                    file.write(json.dumps(content, default=_plain).encode())


def _plain(value: Any) -> Any:
    if isinstance(value, Plan):
        return value.settings()
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else asdict(value)
