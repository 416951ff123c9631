import io

import openpyxl
import pytest

from fastga.io import tsplib
from fastga.io.tables import sheet


@pytest.fixture(params=["unscanned", "scanned whole", "scanned by lines"])
def each_path(request, monkeypatch):
    """Read small files as they are, and as large ones would be."""
    if request.param != "unscanned":
        monkeypatch.setattr(sheet, "LEAST_SCANNED", 0)
        monkeypatch.setattr(tsplib, "LEAST_SCANNED", 0)
    if request.param == "scanned by lines":
        monkeypatch.setattr(sheet, "_BLOCK", 0)


@pytest.fixture(scope="session")
def workbook(saved):
    """A function that saves each keyword's rows as a sheet, and returns the path."""

    def save(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book)
        book.save(file := io.BytesIO())
        return saved(file.getvalue(), "input.xlsx")

    return save


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """A function that saves text or bytes, byte for byte, and returns the path."""
    folder = tmp_path_factory.mktemp("files")

    def save(content, name="input.csv"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
