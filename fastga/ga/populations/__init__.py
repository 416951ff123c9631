"""The kinds of population: `cma_es`, `shade` and `genetic`.

In each folder, `population` holds the arrays and settings, and `kernels` the compiled steps.
"""
