"""Open a file, see what kind it is, and hand it to the right parser."""

import functools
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
from fastga.io.documents import CostTable, read_document
from fastga.io.npy import parse_npy
from fastga.io.tables.order import tour_of
from fastga.io.tables.parsing import parse_places, parse_sheet, parse_table
from fastga.io.tables.source import Options, Source
from fastga.problem import Problem
from fastga.problem.costs import METRIC_NAMES
from fastga.problem.places import Places

# Reading holds the bytes, their text, its lines and the numbers, all at once.
_MEMORY_PER_BYTE, _MEMORY_PER_LINE = 5, 100
# No longer than a line may be, so that only a line that spans blocks needs measuring.
_BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16  # in which a TSPLIB file has its first keywords


def read(
    path: str | os.PathLike[str],
    *,
    metric: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    matrix: bool = False,
    zeros: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    costs_in: str | None = None,
    closed: bool | None = None,
    start: Hashable = None,
    end: Hashable = None,
    fixed_edges: Any = None,
) -> Problem:
    """The problem in a file, gzipped or not, whose format is told from its content.

    That may be a table of points or costs, as text or a workbook; GeoJSON, GPX or KML; OSRM's
    table response; TSPLIB; or .npy. `metric` overrides the one that the file states or implies.
    Where a file is ambiguous, `columns` names its coordinates (by heading, or by position from 0),
    `matrix=True` says that it holds costs, `decimal` is its decimal mark, `sheet` is the one to
    read, and `costs_in` the column or table of costs. The other options are those of `Problem`.
    """
    options = Options(metric, columns, matrix, zeros, decimal, encoding, sheet, costs_in)
    with _opened(path, options) as content:
        problem = parse_table(content, path, options) if isinstance(content, Source) else content
        if (matrix or zeros or costs_in) and problem.metric is not None:
            raise ValueError("this file holds points, not a matrix")
    return problem.replace(closed=closed, start=start, end=end, fixed_edges=fixed_edges)


def read_places(path: str | os.PathLike[str], **options: Any) -> tuple[Places, str | None]:
    """Stops whose costs are given elsewhere, and the metric of their coordinates if they have any.

    The options are those of `read`.
    """
    with _opened(path, settings := Options(**options)) as content:
        if isinstance(content, Source):
            return parse_places(content, settings)
        return content.places, content.geometry


def read_tour(path: str | os.PathLike[str], problem: Problem | None = None) -> np.ndarray:
    """The tour in a TSPLIB tour file, as int32 positions from 0.

    With its `problem`, the file may also be a route sheet, or any table of the stops in order.
    """
    with _blocks(path) as (head, blocks):
        start = _text(head, "utf-8", "replace")
        if problem is None or tsplib.is_tsplib(start) or not re.search(r"[^\W\d]", start):
            data = _join(blocks, limits.MAX_TSPLIB_LINE_BYTES)
            return tsplib.parse_tour(_text(data, "utf-8", "replace"))
        source = _source(head, blocks, Options())
        if not isinstance(source, Source):
            raise ValueError("this file holds costs, not a tour")
        with _reworded(source):
            return tour_of(parse_sheet(source, Options()), problem)


@contextmanager
def _opened(path: str | os.PathLike[str], options: Options) -> Iterator[Source | Problem]:
    """A table that is still to be read, or the problem in any other file."""
    metric, columns, matrix, zeros, _, encoding, *_ = options
    if metric is not None:
        choice("metric", metric, METRIC_NAMES)
    if options.decimal is not None:
        choice("decimal", options.decimal, (".", ","))
    if matrix and columns is not None:
        raise ValueError("columns= names coordinates, which a matrix does not have")
    with _blocks(path) as (head, blocks):
        if head.startswith(np.lib.format.MAGIC_PREFIX):
            yield parse_npy(blocks, path, metric, columns, matrix, zeros)
        elif tsplib.is_tsplib(_text(head, encoding, "replace")):
            # Only comments can hold anything but ASCII.
            text = _text(_join(blocks, limits.MAX_TSPLIB_LINE_BYTES), encoding, "replace")
            yield tsplib.parse_problem(text, path, metric, columns, zeros)
        elif isinstance(source := _source(head, blocks, options), Source):
            with _reworded(source):
                yield source
        else:
            rows, unit = source
            yield Problem(matrix=rows, metric=metric, zeros=zeros, unit=unit, path=path)


def _source(head: bytes, blocks: Iterator[bytes], options: Options) -> Source | CostTable:
    decode = functools.partial(_text, encoding=options.encoding)
    document = read_document(head, blocks, decode, options)
    return document or Source(decode(_join(blocks, limits.MAX_TABLE_LINE_BYTES)))


@contextmanager
def _reworded(source: Source) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(source.reword(error)) from None


@contextmanager
def _blocks(path: str | os.PathLike[str]) -> Iterator[tuple[bytes, Iterator[bytes]]]:
    """A file's first bytes and all its blocks, decompressed. Errors in reading name the file."""
    try:
        with open(path, "rb") as file:
            limits.check_file_size(os.fstat(file.fileno()).st_size, memory=0)
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            head = stream.read(_HEAD_BYTES)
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
