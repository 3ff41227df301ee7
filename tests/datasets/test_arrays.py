import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from jgcviz.errors import InputError

VALUES = np.arange(12.0).reshape(4, 3)


@pytest.mark.parametrize("name", ["y", "species"])
def test_an_archive_is_read_by_its_structure(read, tmp_path, name):
    np.savez(tmp_path / "a.npz", left=VALUES, right=VALUES[:, :2].T, seed=3, **{name: [0, 1, 0, 1]})
    data = read(tmp_path / "a.npz")
    assert [(view.name, view.features) for view in data.views] == [("left", 3), ("right", 2)]
    assert (data.ids, data.truth) == (list("0123"), list("0101"))
    assert "not arrays of real numbers: 'seed'" in " ".join(data.notes)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": VALUES, "y": np.array(list("abab"), object)}, r"'y'.*y\.astype\(str\)"),
        ({"X": VALUES, "Z": np.ones((5, 2)), "y": [0, 1, 0, 1]}, r"\(5, 2\).*4 samples"),
        ({"X": VALUES * np.nan}, "no number for any sample"),
        ({}, "holds no array"),
    ],
)
def test_bad_archives_are_refused(read, tmp_path, arrays, message):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.npz")


def test_other_things_are_refused(read, write, tmp_path):
    for source, message in [
        (write("a.npz", "text"), "not a readable .npz"),
        (write("a.odt", "text"), "not in a known format"),
        (tmp_path / "absent.csv", "absent.csv cannot be read"),
        (np.array([["a"]]), "real numbers"),
        (None, "must be a path"),
        ([], "no source"),
    ]:
        with pytest.raises(InputError, match=message):
            read(source)


@pytest.mark.parametrize("kind", [np.array, sparse.coo_matrix])
def test_a_row_of_nan_lacks_the_view(read, kind):
    holed = VALUES.copy()
    holed[1], holed[2, 0] = np.nan, np.inf
    given = kind(holed)
    data = read({"whole": VALUES, "holed": given})
    assert_array_equal(data.views[1].present, [True, False, True, True])
    assert sparse.issparse(data.views[1].values) == sparse.issparse(given)
    assert_array_equal(sparse.coo_array(given).toarray(), holed)  # the caller's copy is untouched


def test_a_saved_sparse_matrix_stays_sparse(read, tmp_path):
    sparse.save_npz(tmp_path / "words.npz", sparse.csc_array(VALUES))
    (view,) = read(tmp_path / "words.npz").views
    assert (view.name, view.values.format) == ("words", "csr")
    assert_array_equal(view.values.toarray(), VALUES)


def test_single_arrays_are_mapped_and_may_be_labels(read, tmp_path):
    np.save(tmp_path / "shape.npy", VALUES)
    np.save(tmp_path / "labels.npy", [0, 1, 0, 1])
    data = read([tmp_path / "shape.npy", tmp_path / "labels.npy"])
    (view,) = data.views
    assert_array_equal(view.values, VALUES)
    assert not view.values.flags.writeable
    assert data.truth == list("0101")


def test_bad_single_arrays_are_refused(read, tmp_path):
    np.save(tmp_path / "objects.npy", VALUES.astype(object))
    with pytest.raises(InputError, match="Python objects"):
        read(tmp_path / "objects.npy")
    np.save(path := tmp_path / "cut.npy", VALUES)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match=r"cut\.npy is not a readable"):
        read(path)


def test_an_archive_may_hold_the_parts_of_a_sparse_matrix(read, tmp_path):
    matrix = sparse.csr_array(VALUES)
    parts = {f"words_{key}": getattr(matrix, key) for key in ("data", "indices", "indptr", "shape")}
    np.savez(tmp_path / "a.npz", y=[0, 1, 0, 1], **parts)
    (view,) = read(tmp_path / "a.npz").views
    assert view.name == "words"
    assert_array_equal(view.values.toarray(), VALUES)


def test_one_hot_rows_beside_the_views_are_labels_under_any_name(read, tmp_path):
    np.savez(tmp_path / "a.npz", A=VALUES, L=np.eye(2)[[0, 1, 0, 1]])
    data = read(tmp_path / "a.npz")
    assert ([view.name for view in data.views], data.truth) == (["A"], list("0101"))
