import asyncio
import os

import pytest

from chromesearch.pdf.pdf_file import PdfFile
from chromesearch.pdf.reader import read_document


@pytest.fixture
def start(tmp_path):
    def start(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content)
        defaults = {"pages": None, "enough_chars": None, "image_count": 0, "timeout": 120}
        return read_document(path, image_stem=tmp_path / "file", **defaults | options)

    return start


@pytest.fixture
def read(start):
    return lambda content, **options: asyncio.run(start(content, **options))


@pytest.fixture
def text_of():
    """The first page of a PDF, read in this process."""
    return lambda content: next(PdfFile(content).pages(range(1, 2))).text


@pytest.fixture
def in_child(tmp_path, monkeypatch):
    """Has the child process run some code as it starts, through Python's own hook for that."""

    def in_child(code):
        (tmp_path / "sitecustomize.py").write_text(code, "utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    return in_child


@pytest.fixture
def no_ocr(in_child):
    in_child("import sys; sys.modules['rapidocr'] = None")
