"""CSV, TSV and white-space tables, of points or of costs.

`source` is the text, `delimiters` and `layout` look at its first lines, `sheet` splits the rest
into cells, and `numerals` and `clocks` read those. `parsing`, `costs` and `triangles` make a
problem of a sheet. `cells` has its other columns, `itinerary` writes its rows back in tour order,
and `order` reads that order.
"""
