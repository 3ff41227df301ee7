"""Time the encoders beside their own libraries, and the page's first question on raw data.

python -m benchmarks.encoding --data FOLDER [speed] [start]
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
from playwright.sync_api import sync_playwright

from benchmarks.report import print_table
from benchmarks.scale_steps import made_up_texts
from jgcviz.arrays import unit_rows
from jgcviz.features.encoders import defaults, hub
from jgcviz.features.encoders.encoder import Encoder
from tests.browser.driving import Server, User, launch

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


def start(data, scratch):
    """From the command to a sample on the page, with the models downloaded but nothing cached."""
    texts = pd.DataFrame({"text": made_up_texts(data, 20_000)[0]})
    texts.to_csv(scratch / "texts.csv", index=False)
    (scratch / "photos").mkdir()
    for row, photo in enumerate(photographs(data)):
        for turn in range(5):
            larger = photo.rotate(2 * turn).resize((4 * photo.width, 4 * photo.height))
            larger.save(scratch / f"photos/{row}-{turn}.jpg")
    rows = []
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for title, source in ("20,000 texts", "texts.csv"), ("5,000 photos", "photos"):
            page, began = browser.new_page(), time.perf_counter()
            server = Server("serve", source, cwd=scratch, env={"JGCVIZ_CACHE": f"{scratch}/cache"})
            try:
                user = User(page, server.url).sees_first_sample()
                seconds = time.perf_counter() - began
                ready = user.state("facts.samples") - user.state("status.encoder.waiting")
                rows.append([title, f"{seconds:.1f} s", ready])
            finally:
                page.close()
                server.stop()
    print_table("start", ["Data", "First question", "Samples ready then"], rows)


def main():
    parts = {"speed": speed, "start": start}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="holds real-work/")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}")
    options = parser.parse_args()
    for name in options.parts or parts:
        with TemporaryDirectory() as scratch:
            os.environ["JGCVIZ_CACHE"] = f"{scratch}/cache"
            parts[name](options.data, Path(scratch))


if __name__ == "__main__":
    main()
