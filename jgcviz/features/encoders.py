"""Deep descriptors from a pretrained model. They need the optional extra ``encoders``."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from jgcviz.arrays import Array, unit_rows
from jgcviz.errors import InputError
from jgcviz.progress import Progress, silent

_BATCH = 16
_MOST_TOKENS = 512
_NO_CODE = {"trust_remote_code": False}


def view_name(model: str) -> str:
    return Path(model).name or Path(model).resolve().name


def reads_images(model: str) -> bool:
    with _loading(model) as transformers:
        config = transformers.AutoConfig.from_pretrained(model, **_NO_CODE)
    return any(hasattr(config, name) for name in ("vision_config", "num_channels", "image_size"))


def reads_text(model: str) -> bool:
    with _loading(model) as transformers:
        config = transformers.AutoConfig.from_pretrained(model, **_NO_CODE)
    return any(hasattr(config, name) for name in ("text_config", "vocab_size"))


def encode_texts(model: str, texts: Sequence[str], progress: Progress = silent) -> Array:
    """The mean of each text's token vectors, at unit length. An empty text gives NaN."""
    if not reads_text(model):
        raise InputError(f"--encoder: {view_name(model)} does not read text.")
    network, _ = _network(model)
    with _loading(model) as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, **_NO_CODE)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    config = network.config.get_text_config()
    longest = min(
        tokenizer.model_max_length, getattr(config, "max_position_embeddings", 0) or _MOST_TOKENS
    )
    order = np.argsort([len(text) for text in texts], kind="stable")  # so that little is padding
    batches = []
    for start in range(0, len(texts), _BATCH):
        progress(f"Encoding texts with {view_name(model)}", start / len(texts))
        batch = [texts[row].strip() or "." for row in order[start : start + _BATCH]]
        with _running(model):
            tokens = tokenizer(
                batch,
                padding=True,
                truncation=True,
                max_length=min(longest, _MOST_TOKENS),
                return_tensors="pt",
            )
            batches.append(_rows(_text_vectors(network, tokens.to(network.device))))
    vectors = np.vstack(batches)[np.argsort(order)]
    vectors[[not text.strip() for text in texts]] = np.nan
    return vectors


class ImageEncoder:
    """Sees the whole picture, stretched to the model's size: a crop could cut off the subject."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._network, self._has_pooler = _network(model)
        with _loading(model) as transformers:
            settings, _ = transformers.ImageProcessingMixin.get_image_processor_dict(model)
        # The library's own image processors would need torchvision as well.
        size = (settings.get("do_center_crop", True) and settings.get("crop_size")) or None
        size = size or settings.get("size") or 224
        size = size if isinstance(size, dict) else {"shortest_edge": size}
        side = size.get("shortest_edge") or 224
        self._size = (size.get("width") or side, size.get("height") or side)
        normalise = settings.get("do_normalize", True)
        self._mean = np.array(settings.get("image_mean", 0.5) if normalise else 0, np.float32)
        self._spread = np.array(settings.get("image_std", 0.5) if normalise else 1, np.float32)

    def __call__(self, images: Sequence[Image.Image]) -> Array:
        """One row of unit length an image."""
        import torch

        fitted = [
            np.asarray(image.convert("RGB").resize(self._size, Image.Resampling.BICUBIC))
            for image in images
        ]
        values = (np.array(fitted, np.float32) / 255 - self._mean) / self._spread
        with _running(self._model):
            batch = torch.from_numpy(values).permute(0, 3, 1, 2).contiguous()
            return _rows(self._vectors(batch.to(self._network.device)))

    def _vectors(self, batch: Any) -> Any:
        if hasattr(self._network, "get_text_features"):
            return _pooled(self._network.get_image_features(pixel_values=batch))
        output = self._network(pixel_values=batch)
        if self._has_pooler and getattr(output, "pooler_output", None) is not None:
            return output.pooler_output.flatten(1)
        states = output.last_hidden_state
        return states[:, 0] if states.ndim == 3 else states.mean(dim=(2, 3))


def _text_vectors(network: Any, tokens: Any) -> Any:
    if hasattr(network, "get_text_features"):
        return _pooled(network.get_text_features(**tokens))
    encoder = network.get_encoder() if network.config.is_encoder_decoder else network
    states = encoder(**tokens).last_hidden_state
    return (states * tokens["attention_mask"][..., None]).sum(dim=1)


def _pooled(output: Any) -> Any:
    return getattr(output, "pooler_output", output)


def _rows(vectors: Any) -> Array:
    return unit_rows(vectors.cpu().numpy())


def _network(model: str) -> tuple[Any, bool]:
    """The model on the fastest device, and whether its pooling layer was trained."""
    with _loading(model) as transformers:
        import torch

        network, report = transformers.AutoModel.from_pretrained(
            model, use_safetensors=True, output_loading_info=True, **_NO_CODE
        )
        untrained = sorted(report["missing_keys"])
        device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else 0
        network = network.float().to(device or "cpu").eval()
    spare = ("pooler", "mask_token", "num_batches_tracked")
    if needed := [name for name in untrained if not any(part in name for part in spare)]:
        raise InputError(f"--encoder: {view_name(model)} lacks weights, such as {needed[0]}.")
    return network, not any("pooler" in name for name in untrained)


@contextmanager
def _loading(model: str) -> Iterator[Any]:
    """Gives the library, keeps its chatter off the terminal, and words its failures."""
    try:
        import torch  # noqa: F401 - transformers imports without it, and fails later
        import transformers
    except ImportError as error:
        raise InputError(
            "--encoder needs PyTorch and Transformers. "
            'Install them with `pip install ".[encoders]"` in a clone of jgcviz.'
        ) from error
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield transformers
    except Exception as error:  # the hub, the file readers and each model have their own kinds
        raise InputError(
            f"--encoder: {view_name(model)} cannot be loaded. It must be a Hugging Face name or "
            f"a folder, with safetensors weights and no code of its own.\n{_first_line(error)}"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


@contextmanager
def _running(model: str) -> Iterator[None]:
    import torch

    try:
        with torch.inference_mode():
            yield
    except (RuntimeError, ValueError, TypeError, AttributeError, IndexError) as error:
        raise InputError(
            f"--encoder: {view_name(model)} cannot describe these samples: {_first_line(error)}"
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
