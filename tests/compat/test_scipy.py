"""fastga as a method of `scipy.optimize.minimize`."""

import numpy as np
import pytest
from scipy.optimize import (
    Bounds,
    LinearConstraint,
    OptimizeResult,
    OptimizeWarning,
    basinhopping,
    minimize,
    rosen,
)

from fastga.compat.scipy import ga


@pytest.mark.parametrize("bounds", [[(-2, 2)] * 3, [(-2, 2)], Bounds(-2, 2)])
def test_scipy_minimize(bounds):
    seen = []
    result = minimize(
        lambda x, shift: rosen(x) + shift,
        [-1, 0, 2],
        args=(5,),
        method=ga,
        bounds=bounds,
        tol=1e-8,
        callback=seen.append,
        options={"seed": 0},
    )
    assert isinstance(result, OptimizeResult) and result.success
    assert result.x == pytest.approx(1, abs=1e-3) and result.fun == rosen(result.x) + 5
    assert len(seen) == result.nit and seen[-1].shape == (3,)


def test_scipy_takes_a_score_of_one_element_and_limits_written_as_floats():
    limits = {"maxiter": 3e1, "maxfev": np.inf, "seed": 0}
    result = minimize(lambda x: (x - 2) ** 2, 0, method=ga, bounds=[(-5, 5)], options=limits)
    assert result.nit == 30 and result.x == pytest.approx([2], abs=0.01)


def test_scipy_limits_and_refusals():
    def stop(intermediate_result):
        assert intermediate_result.fun == 0  # the start is the minimum, and is never lost
        raise StopIteration

    def run(x0=(1, 1), bounds=((-2, 2), (-2, 2)), **options):
        return minimize(rosen, x0, method=ga, bounds=bounds, **options)

    assert (run(callback=stop).status, run(options={"maxiter": 3}).nit) == (99, 3)
    assert not run(options={"maxfev": 50}).success
    assert (
        run(x0=(9, 1), bounds=[(-2, 1)] * 2, options={"maxiter": 0}).fun == 0
    )  # clipped to (1, 1)
    for message, options in {
        "each of 2 variables": {"constraints": LinearConstraint([[1, 1, 1]], 0, 1)},
        "finite bounds": {"bounds": None},
        "bounds for 3": {"bounds": [(0, 2)] * 3},
        "variable 1": {"bounds": [(0, 2), (0, None)]},
    }.items():
        with pytest.raises(ValueError, match=message):
            run(**options)


def run(fun=rosen, tol=None, **options):
    options = {"seed": 1, **options}
    return minimize(fun, [0, 0], method=ga, bounds=[(-2, 2)], tol=tol, options=options)


@pytest.mark.parametrize(
    "cap", [{"maxiter": 10**5}, {"maxfev": 10**6}, {"maxfun": 10**6}, {"time_limit": 600}]
)
def test_a_generous_cap_changes_nothing(cap):
    free, capped = run(), run(**cap)
    assert capped.success and (capped.nfev, capped.fun) == (free.nfev, free.fun)


def test_a_cap_is_a_failure_only_if_the_best_population_was_cut_off():
    early, late = run(maxiter=30), run(maxiter=500)
    assert (early.success, early.status, early.nit) == (False, 1, 30) and early.fun > 1e-9
    assert (late.success, late.status, late.nit) == (True, 0, 500) and late.fun < 1e-20
    assert "maximum number of iterations" in late.message


def test_tol_trades_precision_for_evaluations():
    loose, tight, exact = run(tol=1e-4), run(tol=1e-12), run()
    assert loose.success and tight.success
    assert loose.nfev < tight.nfev < exact.nfev
    assert tight.fun < 1e-12 and tight.fun < loose.fun < 1e-4
    assert run(tol=1e-4, ftol=1e-12).nfev == tight.nfev


@pytest.mark.parametrize("options", [{}, {"maxiter": 5}, {"patience": 5}])
def test_no_finite_value_is_no_success(options):
    result = run(lambda x: np.inf, population=1000, **options)
    assert (result.success, result.status) == (False, 2)


def test_unknown_options_get_scipys_warning_and_no_error():
    with pytest.warns(OptimizeWarning, match="return_all") as caught:
        assert run(return_all=True, a_future_parameter=None, disp=False).success
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    "constraints",
    [
        LinearConstraint([[1, 1]], 1, 1),
        {"type": "eq", "fun": lambda x, total: x.sum() - total, "args": (1,)},
        [{"type": "ineq", "fun": lambda x: 1 - x.sum()}],
    ],
)
def test_constraints_give_what_slsqp_gives(constraints):
    problem = {"bounds": [(0, 2)] * 2, "constraints": constraints, "tol": 1e-12}
    ours = minimize(rosen, [0, 0], method=ga, options={"seed": 1}, **problem)
    assert ours.success and ours.maxcv == 0
    assert ours.x == pytest.approx(minimize(rosen, [0.5, 0.5], **problem).x, abs=1e-5)


def test_no_feasible_point_is_no_success():
    beyond = LinearConstraint([[1, 1]], 5)
    options = {"maxiter": 100, "seed": 1}
    result = minimize(
        rosen, [0, 0], method=ga, bounds=[(0, 2)], constraints=beyond, options=options
    )
    assert (result.success, result.status, result.maxcv) == (False, 4, pytest.approx(1, abs=0.05))


def test_it_serves_basinhopping():
    inner = {"method": ga, "bounds": [(-2, 2)], "tol": 1e-9, "options": {"seed": 1}}
    assert basinhopping(rosen, [0, 0], niter=1, minimizer_kwargs=inner).fun < 1e-8


def test_rng_may_be_a_generator():
    def run(seed):
        options = {"rng": np.random.default_rng(seed), "maxiter": 3}
        return minimize(rosen, [0, 0], method=ga, bounds=[(-2, 2)], options=options).population

    assert np.array_equal(run(1), run(1)) and not np.array_equal(run(1), run(2))
