"""The top of each table as it was read, with its columns' roles, even if reading fails later."""

from typing import TypedDict

from jgcviz.datasets.tables.table import Table
from jgcviz.schema import Dataset, Role

_ROWS, _LONGEST = 6, 200
_FIRST, _LAST = 60, 10  # columns of a wide table, besides those that are no features
_DESCRIBING = (Role.FEATURE, Role.TEXT, Role.PICTURE)


class FirstCells(TypedDict):
    name: str
    role: str | None
    isFixed: bool
    cells: list[str]


class TableTop(TypedDict):
    title: str
    rows: int
    width: int
    ids: str | None
    columns: list[FirstCells]


class FirstRows:
    def __init__(self, project: Dataset | None = None) -> None:
        """The ``project`` that they are added to has settled what describes a sample."""
        roles = project.roles.items() if project else ()
        self._settled = {name for name, role in roles if role in _DESCRIBING}
        self._seen: dict[str, TableTop] = {}

    def see(self, table: Table, roles: dict[str, str]) -> None:
        others = [name for name, role in roles.items() if role not in (Role.FEATURE, Role.SHOWN)]
        shown = {*table.names[:_FIRST], *table.names[-_LAST:], *others[:_FIRST]}
        ids = next((name for name in others if roles[name] == Role.ID), None)
        if ids is None and table.title in self._seen:  # a path is the picture too
            ids = self._seen[table.title]["ids"]
        self._seen[table.title] = {
            "title": table.title,
            "rows": len(table),
            "width": len(table.names),
            "ids": ids,
            "columns": [
                {
                    "name": name,
                    "role": roles.get(name),
                    "isFixed": table.roles.get(name) == Role.FILE or name in self._settled,
                    "cells": [cell[:_LONGEST] for cell in table.texts(name, _ROWS)],
                }
                for name in table.names
                if name in shown
            ],
        }

    def tables(self, dataset: Dataset | None) -> list[TableTop]:
        """Only the whole data set tells labels from the truth."""
        if dataset and dataset.columns and not self._seen:  # of arrays
            self.see(Table("Columns", dataset.columns), dataset.roles)
        settled = dataset.roles if dataset else {}

        def role(column: FirstCells) -> str | None:
            final = settled.get(column["name"])
            is_settled = column["role"] == Role.CLASSES or final in (Role.WEAK, Role.CONFIDENCE)
            return final if is_settled else column["role"]

        return [
            {**table, "columns": [{**one, "role": role(one)} for one in table["columns"]]}
            for table in list(self._seen.values())
        ]
