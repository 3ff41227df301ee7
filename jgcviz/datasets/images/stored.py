"""A sample's picture as an image file."""

from io import BytesIO

from PIL import Image

from jgcviz.schema import Pictures

_SIGNATURES = {b"\x89PNG": "image/png", b"RIFF": "image/webp"}


def thumbnail(
    pictures: Pictures | None, row: int, *, large: bool = False
) -> tuple[bytes, str] | None:
    """The file's bytes and media type, if the sample has a picture."""
    if pictures is None:
        return None
    if pictures.load:
        pictures = pictures.load()
    for start, own in reversed(pictures.later):
        if row >= start:
            return thumbnail(own, row - start, large=large)
    for rows, own in pictures.filled:
        if (at := int(rows.searchsorted(row))) < len(rows) and rows[at] == row:
            return thumbnail(own, at, large=large)
    if large and (found := thumbnail(pictures.large, row)):
        return found
    if pictures.offsets is None:
        buffer = BytesIO()
        Image.fromarray(pictures.data[row]).save(buffer, "PNG", compress_level=1)
        return buffer.getvalue(), "image/png"
    content = pictures.data[pictures.offsets[row] : pictures.offsets[row + 1]].tobytes()
    return (content, _SIGNATURES.get(content[:4], "image/jpeg")) if content else None
