"""The pictures that go with a result over MCP, within what hosts accept."""

from __future__ import annotations

import base64
import contextlib
import io
from pathlib import Path

from mcp.types import ImageContent
from PIL import Image, ImageOps

from chromesearch.outcomes import Outcome
from chromesearch.results import Inspection, Kind, Page, parts_of

MOST_BYTES = 700_000  # of all together; in base64 and with the text, a result stays under 1 MB
_MOST_IMAGES = 16
_MOST_PIXELS = 60_000_000
_LONGEST_SIDE = 2000
_SHOWN_AS_THEY_ARE = ("PNG", "JPEG", "GIF", "WEBP")
_OPENED = (*_SHOWN_AS_THEY_ARE, "AVIF", "BMP", "ICO", "TIFF")


def images_of(outcome: Outcome) -> list[ImageContent]:
    paths: list[str | None] = []
    for part in parts_of(outcome):
        if isinstance(part, Page):
            paths += [part.screenshot, *part.images, part.file if part.kind == Kind.FILE else None]
        elif isinstance(part, Inspection):
            paths.append(part.screenshot)
    wanted, room, images = list(filter(None, paths))[:_MOST_IMAGES], MOST_BYTES, []
    for done, path in enumerate(wanted):
        with contextlib.suppress(OSError, ValueError, Image.DecompressionBombError):  # it is no picture
            content, kind = _fitted(Path(path), room // (len(wanted) - done))
            room -= len(content)
            images.append(ImageContent(data=base64.b64encode(content).decode(), mime_type=f"image/{kind.lower()}"))
    return images


def _fitted(path: Path, most_bytes: int) -> tuple[bytes, str]:
    with Image.open(path, formats=_OPENED) as image:
        if image.width * image.height > _MOST_PIXELS:
            raise ValueError
        if (
            image.format in _SHOWN_AS_THEY_ARE
            and path.stat().st_size <= most_bytes
            and max(image.size) <= _LONGEST_SIDE
        ):
            return path.read_bytes(), image.format
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
    while True:
        flat.save(content := io.BytesIO(), "JPEG", quality=75)
        if content.tell() <= most_bytes:
            return content.getvalue(), "JPEG"
        flat = ImageOps.scale(flat, 0.8)
