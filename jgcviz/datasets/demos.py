"""The bundled demo sets."""

from dataclasses import replace
from typing import Final

import numpy as np

from jgcviz.bundled import bundled_folder
from jgcviz.datasets import bridge
from jgcviz.datasets.options import ReadOptions
from jgcviz.datasets.reading import read_dataset
from jgcviz.errors import InputError
from jgcviz.schema import Dataset, Pictures, View

DEMOS: Final = {
    "digits": "2,000 handwritten digits in six views (UCI Multiple Features, R. Duin, CC BY 4.0)",
    "fashion": "3,000 garments as pixels and HOG (Fashion-MNIST, Zalando SE, MIT licence)",
    "tickets": "500 short support tickets in five topics, written and labelled by a language model",
    "bridge": "A label leaks between two arches; set beta to 0.01 in the Model panel to hold it",
}
DEMO_MODELS: Final = {"bridge": bridge.MODEL}  # the others start with the default


def read_demo(name: str, *, to_serve: bool = False) -> Dataset:
    if name not in DEMOS:
        raise InputError(f"There is no demo {name!r}. Choose from {', '.join(DEMOS)}.")
    if name == "bridge":
        return bridge.bridge_demo()
    if name == "tickets":
        return _tickets(to_serve)
    with np.load(bundled_folder("data") / f"{name}.npz") as archive:
        arrays = dict(archive)
    truth, labels = arrays.pop("truth").tolist(), arrays.pop("labels").tolist()
    pictures = Pictures(arrays.pop("thumbnails"))
    return Dataset(
        ids=[str(row) for row in range(len(truth))],
        views=[View(view, values) for view, values in arrays.items()],
        labels=[label or None for label in labels],
        truth=truth,
        pictures=pictures,
        notes=[f"{DEMOS[name]}. It starts with one of the authors' labels a class."],
        reading={"demo": name},
    )


def _tickets(to_serve: bool) -> Dataset:
    folder = bundled_folder("data")
    options = ReadOptions(truth=folder / "tickets-topics.csv", postpones_encoders=to_serve)
    read = read_dataset(folder / "tickets.csv", options)
    notes = [f"{DEMOS['tickets']}.", *read.notes]
    return replace(read, notes=notes, reading=read.reading | {"demo": "tickets"})
