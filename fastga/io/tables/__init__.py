"""CSV, TSV and white-space tables, of points or of costs.

`layout` looks at the first lines, `sheet` splits the rest into cells, and `numerals` reads those.
`parsing` and `costs` make a problem of a sheet, and `itinerary` writes its rows back in tour order.
"""

from fastga.io.tables.itinerary import format_csv
from fastga.io.tables.parsing import parse_table

__all__ = ["format_csv", "parse_table"]
