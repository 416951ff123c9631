"""Formats that are parsed whole: workbooks, JSON and XML. Each yields text for the table reader."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable

from fastga import limits
from fastga.io.documents.features import read_json, read_xml
from fastga.io.documents.osrm import CostTable
from fastga.io.tables.source import Options, Source
lazy from fastga.io.documents.workbook import read_workbook

_ARCHIVE = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\ufeff?\s*+(?:\[\s*+[\[{]|\{\s*+")')
_XML = re.compile(r"\ufeff?\s*+<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:gpx|kml)\b)")
_UTF16_XML = (b"\xff\xfe<\0", b"\xfe\xff\0<")
_TREE_PER_BYTE = 25  # of memory, at worst: an empty list or element takes three or four bytes


def read_document(
    head: bytes, blocks: Iterable[bytes], decode: Callable[..., str], options: Options
) -> Source | CostTable | None:
    """The table in a file that begins with `head`; None, with no block read, for other formats."""
    start = decode(head, errors="replace")
    if _ARCHIVE.match(head):
        return _read_archive(_whole(blocks, 2), options)
    if _JSON.match(start):
        return read_json(decode(_whole(blocks, _TREE_PER_BYTE)).removeprefix("\ufeff"), options)
    if _XML.match(start) or head.startswith(_UTF16_XML):
        return read_xml(_whole(blocks, _TREE_PER_BYTE), options)
    return None


def _whole(blocks: Iterable[bytes], memory_per_byte: int) -> bytes:
    kept, size = [], 0
    for block in blocks:
        size += len(block)
        limits.check_document_size(size, memory_per_byte)
        kept.append(block)
    return b"".join(kept)


def _read_archive(data: bytes, options: Options) -> Source:
    """An .xlsx workbook, or a .kmz file."""
    if not data.startswith(b"PK"):
        raise ValueError(
            "this is an .xls workbook, or one with a password; save it as plain .xlsx or as CSV"
        )
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # zipfile never unpacks more than the size that an entry declares.
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check_compression(len(data), size)
        limits.check_document_size(size, _TREE_PER_BYTE)
        names = archive.namelist()
        maps = [name for name in names if name.lower().endswith(".kml")]
        kml = archive.read(maps[0]) if len(maps) == 1 else None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ValueError(f"the zip data is damaged ({error})") from None
    if kml is not None:
        return read_xml(kml, options)
    if "xl/workbook.xml" not in names:
        raise ValueError("this archive is no .xlsx workbook or .kmz map; save it as .xlsx or CSV")
    return read_workbook(data, options)
