"""Run as a script, this file is the child process that reads a folder's files under caps."""

import gzip
import importlib.util
import io
import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pytest
from browser.driving import Server
from PIL import Image
from pyarrow import parquet
from scipy import sparse
from scipy.io import savemat

from jgcviz import Project, limits
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.web.app import create_app
from jgcviz.web.library import Library

MEMORY_BYTES, CPU_SECONDS = 2 * 2**30, 60
HUGE = (10**6, 10**6)
REFUSED_BY = {
    "huge.npy": limits.UNPACKED,
    "huge.npz": limits.UNPACKED,
    "huge.mat": limits.UNPACKED,
    "huge-v73.mat": limits.UNPACKED,
    "array-in-cell.mat": limits.UNPACKED,
    "array-in-packed-cell.mat": limits.UNPACKED,
    "cell-in-cell.mat": limits.SAMPLES,
    "expanding.zip": limits.UNPACKED,
    "expanding.xlsx": limits.UNPACKED,
    "expanding.csv.gz": limits.LINES,
    "one-line.csv.gz": limits.LINE,
    "wide.csv": limits.COLUMNS,
    "wide.png": limits.PIXELS,
    "tall.npz": limits.SAMPLES,
    "tall.parquet": limits.SAMPLES,
    "wide.npz": limits.FEATURES,
    "views.mat": limits.VIEWS,
}


def naming(limit):
    return f"the limit is {limit.most:,} {limit.unit}"


def png(shade=0, declared=(8, 8)):
    Image.new("L", (8, 8), shade).save(buffer := io.BytesIO(), "PNG")
    data = buffer.getvalue()
    header = b"IHDR" + struct.pack(">II", *declared) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def write_matlab(folder):
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def matrix(kind, shape, content):
        flags, axes = struct.pack("<II", kind, 0), struct.pack("<ii", *shape)
        return element(14, element(6, flags) + element(5, axes) + element(1, b"X") + content)

    small, huge = (matrix(6, shape, element(9, bytes(8))) for shape in [(1, 1), HUGE])
    cell = matrix(1, (1, 2), small + huge)
    packed = zlib.compress(cell)
    for name, variable in {
        "huge": huge,
        "array-in-cell": cell,
        "array-in-packed-cell": struct.pack("<II", 15, len(packed)) + packed,
        "cell-in-cell": matrix(1, (1, 1), matrix(1, (10**9, 1), small)),
    }.items():
        (folder / f"{name}.mat").write_bytes(b"MATLAB 5.0".ljust(124) + b"\0\1IM" + variable)
    with h5py.File(folder / "huge-v73.mat", "w", userblock_size=512) as file:
        file.create_dataset("X", HUGE, float, chunks=(10, 10))
    views = np.empty(limits.VIEWS.most + 1, object)
    for number in range(len(views)):
        views[number] = np.random.default_rng(number).normal(size=(200, 2 + number % 3))
    savemat(folder / "views.mat", {"X": views})


def write_arrays(folder):
    with (folder / "huge.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": HUGE}
        np.lib.format.write_array_header_1_0(file, header)
    with zipfile.ZipFile(folder / "huge.npz", "w") as archive:
        archive.write(folder / "huge.npy", "X.npy")
    for name, shape in {"tall": (10**12, 3), "wide": (3, limits.FEATURES.most + 1)}.items():
        sparse.save_npz(folder / name, sparse.coo_array(([1.0], ([0], [0])), shape))
    rows = pa.table({"x": pa.nulls(limits.SAMPLES.most + 1, pa.int8())})
    parquet.write_table(rows, folder / "tall.parquet")


def write_archives(folder):
    for name, member in {"expanding.zip": "a.png", "expanding.xlsx": "xl/workbook.xml"}.items():
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, png())
            archive.getinfo(member).file_size = 2**40
    (folder / "expanding.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 2**20) * 1024)  # 4 GiB
    (folder / "one-line.csv.gz").write_bytes(gzip.compress(b"a" * 2**20) * 500)
    (folder / "wide.csv").write_bytes(b"1," * 10**6)


def read_under_caps(folder):
    if importlib.util.find_spec("resource"):
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        with suppress(ValueError):  # macOS may refuse it
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    errors = {}
    for name in REFUSED_BY:
        try:
            read_dataset(folder / name, ReadOptions())
        except InputError as error:
            errors[name] = str(error)
    return errors


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("too-much")
    for write in write_matlab, write_arrays, write_archives:
        write(folder)
    (folder / "wide.png").write_bytes(png(declared=(100_000, 100_000)))
    assert max(file.stat().st_size for file in folder.iterdir()) < 5 * 2**20
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    child = subprocess.run(
        [sys.executable, __file__, folder], capture_output=True, text=True, env=environment
    )
    assert child.returncode == 0, child.stderr
    return json.loads(child.stdout)


@pytest.mark.parametrize("name", REFUSED_BY)
def test_a_small_file_that_declares_too_much_is_refused_by_name(refusals, name):
    assert naming(REFUSED_BY[name]) in refusals[name]
    assert name in refusals[name]


def test_names_in_a_zip_write_nothing(tmp_path, monkeypatch):
    (inner := tmp_path / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(inner)
    monkeypatch.setattr("tempfile.tempdir", str(inner))
    names = ["plain.png", "../up.png", "../../top.png", f"{tmp_path.as_posix()}/absolute.png"]
    with zipfile.ZipFile(inner / "photos.zip", "w") as archive:
        for shade, name in enumerate(names):
            archive.writestr(name, png(shade * 60))
    before = set(tmp_path.rglob("*"))
    assert len(read_dataset(inner / "photos.zip", ReadOptions())) > 0
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("names", "limit"),
    [
        ([f"class {number}" for number in range(limits.CLASSES.most + 1)], limits.CLASSES),
        (["n" * (limits.NAME.most + 1)], limits.NAME),
    ],
)
def test_labels_past_a_limit_are_refused_whole(tmp_path, names, limit):
    values = np.random.default_rng(0).normal(size=(max(len(names), 20), 2))
    labels = {str(row): name for row, name in enumerate(names)}
    with Project.create(tmp_path / "work", values) as project:
        with pytest.raises(InputError, match=naming(limit)):
            project.label(labels)
        assert not project._workspace.book.labels.classes.living


@pytest.mark.parametrize("limit", [limits.UPLOAD, limits.REQUEST])
def test_a_request_that_declares_too_much_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.chdir(tmp_path)
    with closing(Library(None)) as library:
        http = create_app(library).server.test_client()
        declared = {"json": {}, "environ_overrides": {"CONTENT_LENGTH": str(limit.most + 1)}}
        if limit is limits.UPLOAD:
            key = http.post("/data/uploads", json={}).json["key"]
            answer = http.put(f"/data/uploads/{key}?name=big.csv", **declared)
        else:
            answer = http.post("/data/open", **declared)
    assert answer.status_code == 413
    assert naming(limit) in answer.json["error"]


def test_the_server_takes_a_large_body_only_for_an_upload_that_was_begun(tmp_path):
    def answer(method, path, size, body=b"", **headers):
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
            connection.request(method, path, body, {"Content-Length": size, **headers})
            response = connection.getresponse()
            return response.status, response.read().decode()

    server = Server("serve", cwd=tmp_path, env={"JGCVIZ_TOKEN": "secret"})
    token, size = {"Authorization": "Bearer secret"}, limits.REQUEST.most + 1
    try:
        status, text = answer("PUT", "/data/uploads/guessed?name=a.csv", size)  # sends no body
        assert (status, naming(limits.REQUEST) in text.lower()) == (413, True)
        key = json.loads(answer("POST", "/data/uploads", 0, **token)[1])["key"]
        path = f"/data/uploads/{key}?name=a.csv"
        assert answer("PUT", path, size, bytes(size), **token)[0] == 200
        status, text = answer("PUT", path, limits.UPLOAD.most + 1, **token)
        assert (status, naming(limits.UPLOAD) in text.lower()) == (413, True)
    finally:
        server.stop()


def test_the_manual_states_each_limit():
    page = (Path(__file__).parents[1] / "docs/reference/limits.md").read_text(encoding="utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"{limit.most:,} {limit.unit}" in page


if __name__ == "__main__":
    sys.stdout.write(json.dumps(read_under_caps(Path(sys.argv[1]))))
