"""Problems from files, and tours to files."""

from fastga.io.reading import read, read_tour
from fastga.io.writing import check_destination, check_output, write

__all__ = ["check_destination", "check_output", "read", "read_tour", "write"]
