"""Which columns belong in a regression? A fit is costly, so none is made twice."""

import numpy as np

import fastga

rng = np.random.default_rng(0)
data = rng.normal(size=(200, 25))
outcome = data[:, [2, 3, 11, 19]] @ [3, -2, 1, 2] + rng.normal(size=200)
fitted = []


def information_criterion(chosen):
    fitted.append(columns := tuple(np.flatnonzero(chosen)))
    inputs = np.column_stack([np.ones(len(data)), data[:, columns]])
    errors = outcome - inputs @ np.linalg.lstsq(inputs, outcome)[0]
    return len(data) * np.log(np.mean(errors**2)) + len(columns) * np.log(len(data))


found = fastga.minimize(information_criterion, fastga.Binary(25), evaluations=600, seed=1)
print(f"columns {np.flatnonzero(found.x)}: {found.calls} fits for {found.nfev} evaluations")
