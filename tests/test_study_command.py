import pandas as pd
import pytest
from click.testing import CliRunner
from samples import blobs

from jgcviz.cli import main


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    views, truth = blobs()
    table = pd.DataFrame(views[1]).add_prefix("x")
    table.to_csv("bare.csv", index=False)
    for name in "known.csv", "maps.csv":
        table.assign(label=[f"c{value}" for value in truth]).to_csv(name, index=False)
    return lambda line: CliRunner().invoke(main, ["study", *line.split()], catch_exceptions=False)


def test_it_writes_a_report_and_its_numbers(study, tmp_path):
    options = "--model fme --model lgc,alpha=0.9 --counts 4,2 --splits 2 --first-classes 2"
    assert study(f"known.csv -o out {options}").exit_code == 0
    splits, summary = pd.read_csv("out/splits.csv"), pd.read_csv("out/summary.csv")
    assert len(splits) == 2 * 3 * 2 * 2
    assert set(splits.model) == {"FME", "LGC (alpha=0.9)"}
    assert (splits.labels == 2 * splits["count"]).all()
    means = splits.groupby(["model", "strategy", "count"], sort=False).accuracy.mean()
    assert summary.accuracy_mean.tolist() == pytest.approx(means.tolist(), abs=1e-5)
    assert set(pd.read_csv("out/maps.csv")["class"]) == {"c0", "c1"}
    assert f"<td>{100 * means.iloc[0]:.1f} ±" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_class_name_cannot_become_a_formula_in_the_tables(study):
    table = pd.read_csv("known.csv")
    table.assign(label="=" + table.label).to_csv("known.csv", index=False)
    assert study("known.csv -o out --model fme --counts 2 --splits 1").exit_code == 0
    assert set(pd.read_csv("out/maps.csv")["class"]) == {"'=c0", "'=c1", "'=c2"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bare.csv -o out", "--truth"),
        ("known.csv -o out --counts 1,many", "'many'"),
        ("known.csv -o out --counts 30", "nothing to predict"),
        ("known.csv -o out --splits 0", "splits"),
        ("known.csv -o out --first-classes 1", "at least 2"),
        ("known.csv -o out --model magic", "no model 'magic'"),
        ("known.csv -o bare.csv", "bare.csv"),
        ("maps.csv -o .", "one of the sources"),
    ],
)
def test_a_fixable_error_is_explained_and_writes_nothing(study, tmp_path, line, cause):
    result = study(line)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert len(list(tmp_path.iterdir())) == 3
