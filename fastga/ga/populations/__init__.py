"""The kinds of population: `cma_es`, `shade`, `memetic`, `mixture` and `genetic`.

In each folder, `population` holds the arrays and settings, and the other files the steps.
"""
