"""Problems from files, and tours to files."""

from fastga.io.reading import read, read_tour

__all__ = ["read", "read_tour"]
