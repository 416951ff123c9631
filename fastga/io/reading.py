"""Open a file, see what kind it is, and hand it to the right parser."""

import gzip
import io
import itertools
import os
import re
import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from fastga import limits
from fastga.checks import choice
from fastga.io import tsplib
from fastga.io.npy import parse_npy
from fastga.io.tables import parse_table
from fastga.metrics import METRICS
from fastga.problem import Problem

# Reading holds the bytes, their text, its lines and the numbers, all at once.
_MEMORY_PER_BYTE, _MEMORY_PER_LINE = 5, 100
# No longer than a line may be, so that only a line that spans blocks needs measuring.
_BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16  # in which a TSPLIB file has its first keywords
# How formats that fastga does not read begin. Some would pass for a table.
_TEXT_START = rb"(?:\xef\xbb\xbf)?\s*+"
_FOREIGN = {
    "a workbook or a zip archive": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "JSON": _TEXT_START + rb'(?:\[\s*+[\[{]|\{\s*+")',
    "XML (such as GPX or KML)": _TEXT_START + rb"<(?:\?xml|gpx|kml)\b",
}


def read(
    path: str | os.PathLike[str],
    *,
    metric: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    matrix: bool = False,
    zeros: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    closed: bool | None = None,
    start: Hashable = None,
    end: Hashable = None,
    fixed_edges: Any = None,
) -> Problem:
    """The problem in a TSPLIB file, a table of points or costs, or a .npy file, gzipped or not.

    `metric` overrides the one that the file states or implies. Where a table is ambiguous,
    `columns` names its coordinates (by heading, or by position from 0), `matrix=True` says that it
    holds costs, and `decimal` is its decimal mark. The other options are those of `Problem`.
    """
    if metric is not None:
        choice("metric", metric, METRICS)
    if decimal is not None:
        choice("decimal", decimal, (".", ","))
    if matrix and columns is not None:
        raise ValueError("columns= names coordinates, which a matrix does not have")
    with _blocks(path) as (head, blocks):
        if head.startswith(np.lib.format.MAGIC_PREFIX):
            problem = parse_npy(blocks, path, metric, columns, matrix, zeros)
        elif tsplib.is_tsplib(_text(head, encoding, "replace")):
            # Only comments can hold anything but ASCII.
            text = _text(_join(blocks, limits.MAX_TSPLIB_LINE_BYTES), encoding, "replace")
            problem = tsplib.parse_problem(text, path, metric, columns, zeros)
        else:
            text = _text(_join(blocks, limits.MAX_TABLE_LINE_BYTES), encoding)
            problem = parse_table(text, path, metric, columns, matrix, zeros, decimal)
        if (matrix or zeros) and problem.matrix is None:
            raise ValueError("this file holds points, not a matrix")
    return problem.replace(closed=closed, start=start, end=end, fixed_edges=fixed_edges)


def read_tour(path: str | os.PathLike[str]) -> np.ndarray:
    """The tour in a TSPLIB tour file, as int32 positions from 0."""
    with _blocks(path) as (_, blocks):
        data = _join(blocks, limits.MAX_TSPLIB_LINE_BYTES)
        return tsplib.parse_tour(_text(data, "utf-8", "replace"))


@contextmanager
def _blocks(path: str | os.PathLike[str]) -> Iterator[tuple[bytes, Iterator[bytes]]]:
    """A file's first bytes and all its blocks, decompressed. Errors in reading name the file."""
    try:
        with open(path, "rb") as file:
            limits.check_file_size(os.fstat(file.fileno()).st_size, memory=0)
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            head = stream.read(_HEAD_BYTES)
            for kind, signature in _FOREIGN.items():
                if re.match(signature, head):
                    raise ValueError(f"this is {kind}, which is not read; save its table as CSV")
            yield head, itertools.chain([head], iter(lambda: stream.read(_BLOCK_BYTES), b""))
    except FileNotFoundError as error:
        if str(path).isalnum():
            error.add_note("If this names a public instance, use fastga.datasets.load.")
        raise
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{os.fspath(path)}: the gzip data is damaged ({error})") from None
    except MemoryError:
        raise ValueError(f"{os.fspath(path)}: there is not enough memory to read it") from None
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None


def _join(blocks: Iterable[bytes], longest_line: int) -> bytes:
    """A text file's bytes. Limits are checked block by block, as a gzip or pipe may be endless."""
    kept, size, lines, digits, line_start = [], 0, 0, 0, 0
    for block in blocks:
        codes = np.frombuffer(block, np.uint8)
        ending = b"\n" if b"\n" in block else b"\r"
        if size + len(block.partition(ending)[0]) - line_start > longest_line:
            raise ValueError(f"line {lines + 1} is too long: the limit is {longest_line:,} bytes")
        if ending in block:
            line_start = size + block.rindex(ending) + 1
        size += len(block)
        lines += int(max(np.count_nonzero(codes == ord(mark)) for mark in "\n\r"))
        digits += int(np.count_nonzero((codes >= ord("0")) & (codes <= ord("9"))))
        if lines - digits > limits.MAX_EMPTY_LINES:
            raise ValueError(
                f"too many lines hold no number: the limit is {limits.MAX_EMPTY_LINES:,}"
            )
        limits.check_file_size(size, _MEMORY_PER_BYTE * size + _MEMORY_PER_LINE * lines)
        kept.append(block)
    return b"".join(kept)


def _text(data: bytes, encoding: str, errors: str = "strict") -> str:
    try:
        text = data.decode(encoding, errors)
    except LookupError:
        raise ValueError(f"there is no encoding called {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"line {line} is not {encoding} text; save the file as CSV in UTF-8, "
            "or name its encoding with encoding= (--encoding), such as cp1252 or utf-16"
        ) from None
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
