"""Draws a page as a PNG that a vision model accepts."""

from __future__ import annotations

import contextlib
import io
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pypdfium2 as pdfium
    from PIL.Image import Image

PIXELS_PER_POINT = 2  # 144 dpi: small print stays legible
LONGEST_SIDE = 2000
MOST_BYTES = 3_000_000
SHRINK_STEP = 0.75
QUICK_COMPRESSION = 2  # a third of the default's time, for a slightly larger file


def picture_of(page: pdfium.PdfPage) -> Image:
    scale = min(PIXELS_PER_POINT, (LONGEST_SIDE - 1) / max(*page.get_size(), 1))  # PDFium rounds up
    with contextlib.closing(page.render(scale=scale)) as bitmap:
        image: Image = bitmap.to_pil()
    return image


def save_image(image: Image, path: Path) -> None:
    while True:
        encoded = io.BytesIO()
        image.save(encoded, "PNG", compress_level=QUICK_COMPRESSION)
        if encoded.tell() < MOST_BYTES:
            break
        image = image.resize((round(image.width * SHRINK_STEP), round(image.height * SHRINK_STEP)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded.getvalue())
