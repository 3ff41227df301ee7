from contextlib import ExitStack
from itertools import count

import pytest
from internals import project_of

from jgcviz.schema import Dataset, View


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Make projects that share an empty cache and are closed after the test."""
    monkeypatch.setenv("JGCVIZ_CACHE", str(tmp_path / "cache"))
    numbers = count()
    with ExitStack() as stack:

        def make(views, labels=None, **fields):
            fields.setdefault("ids", [str(row) for row in range(len(views[0]))])
            dataset = Dataset(views=[View(f"v{n}", v) for n, v in enumerate(views)], **fields)
            folder = tmp_path / f"project{next(numbers)}"
            project = stack.enter_context(project_of(folder, dataset))
            project.label(labels or {})
            return project

        yield make
