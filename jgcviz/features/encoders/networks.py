"""Run a model as its card says: the libraries do the pooling, the lengths and the resizing."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeAlias

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, unit_rows
from jgcviz.errors import InputError
from jgcviz.features.encoders.hub import first_line
from jgcviz.features.encoders.prompts import Use, prompt_for
from jgcviz.features.encoders.streams import batches_of, in_streams
from jgcviz.late_imports import import_what_labeling_needs, importing

Network: TypeAlias = Callable[[Sequence[Any]], Array]
"""From texts or images to one row of unit length each."""

_NO_CODE: Final = {"trust_remote_code": False}
_SPARE_WEIGHTS: Final = ("pooler", "mask_token", "num_batches_tracked")
_E5: Final = re.compile(r"(multilingual-)?e5-(small|base|large)(-v2)?")
_FIRST_RELEASE_TOKENS: Final = 512
_TOKENS, _IMAGES, _ON_A_GPU = 700, 2, 16  # in a batch, and how many times as many there
_LONGEST_TOKEN: Final = 200  # characters, with the blanks before it


@dataclass(frozen=True)
class TextNetwork:
    encode: Network
    fits: Callable[[str], bool]  # whether it reads a text to the end

    def __call__(self, texts: Sequence[str]) -> Array:
        return self.encode(texts)


def modalities(name: str, folder: Path) -> set[str]:
    with _loading(name) as transformers:
        config = transformers.AutoConfig.from_pretrained(folder, **_NO_CODE)
    signs = {
        "images": ("vision_config", "num_channels", "image_size"),
        "texts": ("text_config", "vocab_size"),
    }
    return {kind for kind, names in signs.items() if any(hasattr(config, one) for one in names)}


def text_network(name: str, folder: Path, *, by_card: bool, use: Use | None = None) -> TextNetwork:
    """Without ``by_card``, as the first release did: the mean of up to 512 tokens, no prefix.

    ``use`` picks among the model's own prompts.
    """
    with _loading(name):
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

        weights = {"use_safetensors": True, "dtype": "float32"}
        network = SentenceTransformer(str(folder), model_kwargs=weights, **_NO_CODE)
        config, untrained = network[0].config, _missing_weights(network[0].auto_model, folder)
        if not by_card and not hasattr(config, "vision_config"):
            words = Transformer(str(folder), model_kwargs=weights)
            words.max_seq_length = min(words.max_seq_length, _FIRST_RELEASE_TOKENS)
            mean = Pooling(words.get_embedding_dimension(), "mean")
            network = SentenceTransformer(modules=[words, mean])
        tokenizer = network.tokenizer
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    _require_weights(name, untrained)
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:  # some add a mark for spaces
        raise InputError(f"--encoder: {name} lacks its tokenizer's files, such as tokenizer.json.")
    options: dict[str, Any] = {"show_progress_bar": False}
    if use:
        options["prompt"] = prompt_for(use, network.prompts, network.default_prompt_name)
    # These two families need settings that only their model cards state.
    if by_card and _E5.fullmatch(name):
        options["prompt"] = "query: "
    if config.model_type.startswith("siglip"):
        length = config.text_config.max_position_embeddings
        options["processing_kwargs"] = {"text": {"padding": "max_length", "max_length": length}}

    counter, longest = deepcopy(tokenizer), min(network.max_seq_length or 512, 2**16)

    prompt = options.get("prompt") or network.prompts.get(network.default_prompt_name, "")

    def fits(text: str) -> bool:
        with _running(name):
            tokens = counter(prompt + text, truncation=True, max_length=longest + 1)["input_ids"]
        return len(tokens) <= longest

    def encode_batch(texts: list[str]) -> Array:
        return unit_rows(network.encode(texts, batch_size=len(texts), **options))

    def encode(texts: Sequence[str]) -> Array:
        """In batches of like length, so that little is padding."""
        # A tokenizer needs a hundred times a text's size, also for the part that it then drops.
        texts = [text[: longest * _LONGEST_TOKEN] for text in texts]
        with _running(name):
            tokens = counter(texts, truncation=True, max_length=longest)["input_ids"]
            sizes = np.array([len(one) for one in tokens])
            order = np.argsort(-sizes, kind="stable")
            room = _TOKENS * _batch_factor(network)
            batches = batches_of([texts[at] for at in order], sizes[order].tolist(), room)
            return np.asarray(in_streams(encode_batch, batches, network.device)[np.argsort(order)])

    with _running(name):
        encode_batch(["."])  # the first call sets the tokenizer up, which only one thread may do
    return TextNetwork(encode, fits)


def image_network(name: str, folder: Path, *, by_card: bool) -> Network:
    """Without ``by_card``, as the first release did: the whole picture, stretched."""
    with _loading(name) as transformers:
        import torch

        prepare = transformers.AutoImageProcessor.from_pretrained(folder, **_NO_CODE)
        network, report = transformers.AutoModel.from_pretrained(
            folder, use_safetensors=True, output_loading_info=True, **_NO_CODE
        )
        device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else 0
        network = network.float().to(device or "cpu").eval()
    _require_weights(name, untrained := report["missing_keys"])
    has_pooler = not any("pooler" in one for one in untrained)

    def encode_batch(images: Sequence[Image.Image]) -> Array:
        with _running(name), torch.inference_mode():
            colour, options = [image.convert("RGB") for image in images], {}
            if not by_card:
                size = prepare(colour[0], return_tensors="pt")["pixel_values"].shape[:1:-1]
                colour = [image.resize(tuple(size), Image.Resampling.BICUBIC) for image in colour]
                options = {"do_resize": False, "do_center_crop": False}
            pixels = prepare(colour, return_tensors="pt", **options)["pixel_values"]
            return unit_rows(_pooled(network, pixels.to(network.device), has_pooler).cpu().numpy())

    def encode(images: Sequence[Image.Image]) -> Array:
        batches = batches_of(images, [1] * len(images), _IMAGES * _batch_factor(network))
        return in_streams(encode_batch, batches, network.device)

    return encode


def _missing_weights(model: Any, folder: Path) -> Iterable[str]:
    """sentence-transformers keeps no report of its loading. A second one only maps the file."""
    modules = folder / "modules.json"
    inner = json.loads(modules.read_bytes())[0]["path"] if modules.is_file() else ""
    config = deepcopy(model.config)
    config.dtype = None  # as in the file, so that nothing is converted
    _, report = type(model).from_pretrained(
        folder / inner, config=config, use_safetensors=True, output_loading_info=True, **_NO_CODE
    )
    return list(report["missing_keys"])


def _require_weights(name: str, untrained: Iterable[str]) -> None:
    """Transformers fills the gaps with random numbers."""
    if needed := [one for one in untrained if not any(part in one for part in _SPARE_WEIGHTS)]:
        raise InputError(f"--encoder: {name} lacks weights, such as {min(needed)}.")


def _batch_factor(network: Any) -> int:
    return 1 if network.device.type == "cpu" else _ON_A_GPU


def _pooled(network: Any, pixels: Any, has_pooler: bool) -> Any:
    if hasattr(network, "get_text_features"):
        return network.get_image_features(pixel_values=pixels).pooler_output
    output = network(pixel_values=pixels)
    if has_pooler and getattr(output, "pooler_output", None) is not None:
        return output.pooler_output.flatten(1)
    states = output.last_hidden_state
    return states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    """Yields `transformers` with its logging silenced, and turns failures into `InputError`."""
    import_what_labeling_needs()
    with importing:
        import transformers

        logs = transformers.logging
        verbosity, had_bars = logs.get_verbosity(), logs.is_progress_bar_enabled()
        logs.set_verbosity_error()
        logs.disable_progress_bar()
        try:
            yield transformers
        except Exception as error:  # the file readers and each model have their own kinds
            raise InputError(
                f"--encoder: {name} cannot be loaded. It must be a Hugging Face name or a folder, "
                f"with safetensors weights and no code of its own.\n{first_line(error)}"
            ) from error
        finally:
            logs.set_verbosity(verbosity)
            if had_bars:
                logs.enable_progress_bar()


@contextmanager
def _running(name: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(
            f"--encoder: {name} cannot describe these samples: {first_line(error)}"
        ) from error
