"""The routes of a release keep their requests and replies. `released_routes.record` records one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from released_routes.comparison import differences

TESTS = Path(__file__).parents[1]
RECORDINGS = sorted(TESTS.glob("fixtures/routes_of_*.json"))


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
def test_the_routes_of_an_earlier_release_answer_as_they_did(recording, tmp_path):
    """In a process of its own, as no route closes the projects that the server has opened."""
    path = os.pathsep.join(map(str, [TESTS.parent, TESTS]))
    done = subprocess.run(
        [sys.executable, "-m", "released_routes.replay", recording],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "Replayed.\n", done.stdout + done.stderr


RECORDED = {"count": 3, "share": 0.5, "error": "No.", "offers": [{"row": 1, "why": "far"}]}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"added": 1, "share": 1, "error": "Never.", "offers": [{"row": 2, "why": ""}] * 2}, []),
        ({"count": 4}, ["count was 3 and is 4"]),
        ({"share": "0.5"}, ["share was the number 0.5 and is '0.5'"]),
        ({"error": ""}, ["error is empty"]),
        ({"offers": []}, ["offers is empty"]),
        ({"offers": [{"row": 1}]}, ["offers.why is missing"]),
    ],
)
def test_only_added_fields_and_free_values_may_differ(change, found):
    assert list(differences(RECORDED, RECORDED | change, free=["offers"])) == found
