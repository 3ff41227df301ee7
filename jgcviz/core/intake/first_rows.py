"""The top of each table as it was read, with its columns' roles, even if reading fails later."""

from typing import Any

from jgcviz.datasets.tables.table import Table
from jgcviz.schema import Dataset, Role

_ROWS, _LONGEST = 6, 200
_FIRST, _LAST = 60, 10  # columns of a wide table, besides those that are no features


class FirstRows:
    def __init__(self) -> None:
        self._seen: dict[str, dict[str, Any]] = {}

    def see(self, table: Table, roles: dict[str, str]) -> None:
        others = [name for name, role in roles.items() if role not in (Role.FEATURE, Role.SHOWN)]
        shown = {*table.names[:_FIRST], *table.names[-_LAST:], *others[:_FIRST]}
        ids = next((name for name in others if roles[name] == Role.ID), None)
        self._seen[table.title] = {
            "title": table.title,
            "rows": len(table),
            "width": len(table.names),
            "ids": ids or self._seen.get(table.title, {}).get("ids"),  # a path is the picture too
            "columns": [
                {
                    "name": name,
                    "role": roles.get(name),
                    "isFixed": table.roles.get(name) == Role.FILE,
                    "cells": [cell[:_LONGEST] for cell in table.texts(name, _ROWS)],
                }
                for name in table.names
                if name in shown
            ],
        }

    def tables(self, dataset: Dataset | None) -> list[dict[str, Any]]:
        """Only the whole data set tells labels from the truth."""
        if dataset and dataset.columns and not self._seen:  # of arrays
            self.see(Table("Columns", dataset.columns), dataset.roles)
        settled = dataset.roles if dataset else {}

        def role(column: dict[str, Any]) -> Any:
            return settled.get(column["name"]) if column["role"] == Role.CLASSES else column["role"]

        return [
            table | {"columns": [column | {"role": role(column)} for column in table["columns"]]}
            for table in list(self._seen.values())
        ]
