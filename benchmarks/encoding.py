"""Time the encoders beside their own libraries.

python -m benchmarks.encoding --data FOLDER
"""

import argparse
import os
import time
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks.report import print_table
from jgcviz.arrays import unit_rows
from jgcviz.features.encoders import defaults, hub
from jgcviz.features.encoders.encoder import Encoder

LIBRARY_BATCH = 32  # the default of sentence-transformers


def photographs(data):
    with zipfile.ZipFile(data / "real-work/clothing.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".jpg")]
        return [Image.open(BytesIO(archive.read(name))).convert("RGB") for name in names]


def _text_library(model):
    from sentence_transformers import SentenceTransformer

    network = SentenceTransformer(str(hub.folder_of(model)))
    return lambda texts: network.encode(texts, prompt="query: " if "e5" in model else None)


def _image_library(model):
    import torch
    from transformers import AutoImageProcessor, AutoModel

    prepare = AutoImageProcessor.from_pretrained(hub.folder_of(model))
    network = AutoModel.from_pretrained(hub.folder_of(model)).eval()

    @torch.inference_mode()
    def encode(images):
        batches = (images[at : at + LIBRARY_BATCH] for at in range(0, len(images), LIBRARY_BATCH))
        pixels = (prepare(batch, return_tensors="pt") for batch in batches)
        return np.vstack([network(**batch).pooler_output for batch in pixels])

    return encode


def speed(data, scratch):
    """The quicker of two turns each. Ours also fills its cache."""
    texts = {
        name: list(pd.read_csv(data / f"real-work/{name}.csv").text.str.strip()[:count])
        for name, count in (("banking", 2000), ("news", 600))
    }
    cases = [(model, name, own) for model in defaults.ENGLISH for name, own in texts.items()]
    rows = []
    for model, name, samples in [
        *cases,
        (*defaults.PHOTOGRAPHS, "clothing", photographs(data)[:96]),
    ]:
        modality = defaults.READS[model]
        encoder = Encoder(model, hub.folder_of(model), modality)
        library = (_text_library if modality == "texts" else _image_library)(model)
        ways, times = [library, getattr(encoder, modality)], np.zeros((2, 2))
        for way in ways:
            way(samples[:2])
        for turn in range(2):
            os.environ["JGCVIZ_CACHE"], vectors = f"{scratch}/{name}-{turn}", []
            for at, way in enumerate(ways):
                began = time.perf_counter()
                vectors.append(unit_rows(way(samples)))
                times[turn, at] = time.perf_counter() - began
        theirs, ours = len(samples) / times.min(axis=0)
        figures = f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}"
        rows.append([encoder.name, name, *figures, f"{np.abs(np.subtract(*vectors)).max():.0e}"])
    print_table(
        "encoding",
        ["Model", "Set", "Library, a second", "jgcviz", "Ratio", "Largest difference"],
        rows,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    with TemporaryDirectory() as scratch:
        speed(parser.parse_args().data, Path(scratch))


if __name__ == "__main__":
    main()
