import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from samples import blobs

from jgcviz import Project
from jgcviz.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_export_works_while_the_project_is_open(tmp_path):
    with Project.create(tmp_path / "work", blobs()[0]) as project:
        project.label({"0": "a", "30": "b"})
        assert run("export", tmp_path / "work", "-o", tmp_path / "out.csv").exit_code == 0
        project.wait()
        assert list(pd.read_csv(tmp_path / "out.csv").label) == list(project.predictions().label)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo", "nothing"], "no demo 'nothing'"),
        (["serve", "absent.csv"], "absent.csv"),
        (["export", ".", "-o", "out.csv"], "not a jgcviz project"),
        (["export", "."], "--output"),
    ],
)
def test_a_fixable_error_is_short_and_leaves_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) <= 2
    assert list(tmp_path.iterdir()) == []


def test_the_library_does_not_load_dash():
    code = "import sys; from jgcviz import *; sys.exit('dash' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
