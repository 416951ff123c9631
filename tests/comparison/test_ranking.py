import csv
import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import fastga
from fastga.comparison import Comparison, Trial
from fastga.comparison.ranking import holm
from fastga.comparison.trials import history_of

GAPS = np.random.default_rng(0).random((9, 3, 4)) + np.array([0.2, 0, 1])[:, None]


def comparison_of(lengths, best=100, names="abc", **fields):
    """`lengths` is by instance, solver and seed. NaN is a failure."""
    runs = {(f"i{i}", names[s], seed): v for (i, s, seed), v in np.ndenumerate(lengths)}
    trials = [Trial(*run, float(v), 1.0, best) for run, v in runs.items() if v == v]
    failures = {run: ValueError() for run, v in runs.items() if v != v}
    return Comparison(trials, failures=failures, **fields)


def test_intervals_and_tests_are_over_the_means_of_instances():
    b, a, c = comparison_of(100 + GAPS).ranking()
    means = GAPS.mean(axis=2)
    assert [row["solver"] for row in (b, a, c)] == ["b", "a", "c"]
    assert a["gap"] == pytest.approx(means[:, 0].mean())
    expected = stats.ttest_1samp(means[:, 0], 0).confidence_interval()
    assert (a["gap_low"], a["gap_high"]) == pytest.approx(tuple(expected))
    assert a["p_unadjusted"] == pytest.approx(stats.wilcoxon(means[:, 0], means[:, 1]).pvalue)
    assert c["p_value"] == pytest.approx(3 * 2 / 2**9) and b["p_value"] is None
    assert [row["wins"] for row in (a, b, c)] == np.bincount(means.argmin(1), minlength=3).tolist()


def test_more_seeds_are_not_more_evidence():
    few, many = (comparison_of(100 + np.tile(GAPS, k)).ranking()[1] for k in (1, 20))
    assert all(few[key] == pytest.approx(many[key]) for key in ("p_value", "gap_low"))


def test_holm_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.9], 4) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.5, 0.01], 3) == pytest.approx([1, 0.03])


@pytest.mark.parametrize("instances", [1, 6])
def test_lengths_that_differ_by_rounding_tie(instances):
    lengths = np.full((instances, 2, 3), 123.456)
    lengths[:, 1] = np.nextafter(123.456, 200)
    rows = comparison_of(lengths).ranking()
    assert [(row["wins"], row["ties"]) for row in rows] == [(instances, instances)] * 2
    assert rows[1]["p_value"] == 1


def test_one_instance_is_tested_over_its_seeds_and_says_so():
    ranking = comparison_of(100 + GAPS[:1, 1:]).ranking()
    assert ranking[1]["p_value"] == pytest.approx(stats.mannwhitneyu(*GAPS[0, 1:]).pvalue)
    assert "this instance alone" in str(ranking)
    lone = comparison_of(100 + GAPS[:1, :, :1]).ranking()[1]
    assert lone["p_value"] is lone["gap_low"] is None


def test_failing_on_the_hard_instances_does_not_pay():
    lengths = np.array([[[101.0], [100], [np.nan]]] * 2 + [[[150], [np.nan], [np.nan]]] * 6)
    ranking = comparison_of(lengths).ranking()
    assert [(row["solver"], row["failed"], row["wins"]) for row in ranking] == [
        *(("a", 0, 6), ("b", 6, 2), ("c", 8, 0))
    ]
    assert ranking[2]["gap"] is None and ranking[2]["p_unadjusted"] == pytest.approx(2 / 2**8)
    assert "failed 6 of 8" in str(ranking)


def test_an_unfinished_round_is_left_out():
    trials = comparison_of(100 + GAPS).trials
    more = Comparison([*trials, Trial("new", "b", 0, 900, 1.0, 100)], interrupted=True)
    assert more.ranking().rows() == Comparison(trials).ranking().rows()
    assert not Comparison([]).ranking().rows() and "No run" in str(Comparison([]).ranking())


@pytest.mark.parametrize(
    ("best", "lengths", "gaps", "unit"),
    [
        (-200, [-200, -190], [0, 5], "percent"),
        (0, [0, 3], [0, 3], "difference"),
        (0, [0, 0], [0, 0], "percent"),
    ],
)
def test_a_reference_of_zero_or_less(best, lengths, gaps, unit):
    rows = comparison_of(np.reshape(lengths, (1, 2, 1)), best).ranking()
    assert [(row["gap"], row["unit"]) for row in rows] == [(gap, unit) for gap in gaps]


def test_gaps_are_to_the_best_known_a_proof_or_a_bound():
    rng = np.random.default_rng(1)
    problems = {"known": rng.random((9, 2)), "small": rng.random((30, 2))}
    problems["large"] = rng.random((210, 2))
    comparison = fastga.compare(problems, "swap", seeds=1, generations=1, best_known={"known": 2})
    references = comparison.ranking().references
    assert [kind for _, kind in references.values()] == ["best known", "proof", "bound"]
    assert references["small"].value == pytest.approx(fastga.solve(problems["small"]).length)
    assert 0.98 < references["large"].value / fastga.solve(problems["large"]).length < 1
    assert "a proved optimum (1 of 3) or a lower bound" in str(comparison.ranking())
    assert comparison.ranking(gaps_to="best found")[0]["reference"] == "best known and best found"


def test_names_stay_text_in_each_format(tmp_path):
    names = ["=cmd|x", r"[1] a_b & 5% \input{x} $y$", "*a* <i> [x](y) _z_"]
    ranking = comparison_of(100 + GAPS, names=names).ranking()
    assert next(csv.DictReader(io.StringIO(ranking.to_csv())))["solver"] == names[1]
    assert "'=cmd|x" in ranking.to_csv()
    assert r"\*a\* \<i> [x]\(y) \_z\_" in ranking.to_markdown() and r"=cmd\|x" in str(ranking)
    ranking.to_latex(tmp_path / "t.tex")
    latex = (tmp_path / "t.tex").read_text()
    assert r"{[}1] a\_b \& 5\% \textbackslash{}input\{x\} \$y\$ &" in latex and latex.isascii()
    assert ranking.to_pandas()["solver"].tolist() == [names[1], names[0], names[2]]


def test_the_profile_and_the_times_to_target():
    steps = history_of([(0.1, 150), (0.5, 100.5)])
    trials = [Trial("x", "a", 0, 100, 2.0, 100, steps), Trial("x", "b", 0, 103, 1.0, 100)]
    trials += [Trial("y", "a", 0, 50, 4.0)]
    comparison = Comparison(trials, failures={("y", "b", 0): ValueError()})
    for found, expected in [
        (comparison.profile(), [[0, 0], [3, np.inf]]),
        (comparison.profile("seconds"), [[2, 1], [1, np.inf]]),
        (comparison.times_to_target(), [[0.5, 4], [np.inf, np.inf]]),
        (comparison.times_to_target(0), [[2, 4], [np.inf, np.inf]]),
    ]:
        assert [values.tolist() for values in found.values()] == expected
    for draw, ends in ((comparison.plot_profile, 0.5), (comparison.plot_time_to_target, 0)):
        ax = draw(Figure().add_subplot())
        ax.figure.savefig(io.BytesIO())
        assert [line.get_ydata()[-1] for line in ax.lines] == [1, ends]
