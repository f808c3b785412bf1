"""Known answers from published work. The few figures that they need are typed here, with their sources."""

import pandas as pd
from pytest import approx

from oneaway.stats import compare

# Demšar (2006), "Statistical Comparisons of Classifiers over Multiple Data Sets", JMLR 7, Table 6: AUC.
DEMSAR = {
    "C4.5": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
    "C4.5+m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
    "C4.5+cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975, 946],
    "C4.5+m+cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
}
# Lu et al. (2024), arXiv 2406.08414, Table 2: win rate against the SFT model, and its standard error.
DISCOPOP = (
    "DPO=78.72±1.26 SLiC=75.05±1.34 KTO=78.82±1.25 DBAQL=72.06±1.43 AQL=76.34±1.30 PADLL=81.10±1.21 "
    "AQFL=79.32±1.23 CELL=71.75±1.39 LRML=79.27±1.24 PFL=68.27±1.44"
)
# Sachs (1997), "Angewandte Statistik", as worked in the manual of R's PMCMR package.
SACHS = [
    [3.88, 30.58, 25.24, 4.44, 29.41, 38.87],
    [5.64, 30.14, 33.52, 7.94, 30.72, 33.12],
    [5.76, 16.92, 25.45, 4.04, 32.92, 39.15],
    [4.25, 23.19, 18.85, 4.40, 28.23, 28.06],
    [5.91, 26.74, 20.45, 4.23, 23.35, 38.23],
    [4.33, 10.91, 26.67, 4.36, 12.00, 26.65],
]


def test_demsars_table():
    table = pd.DataFrame(DEMSAR) / 1000
    result = compare(table, test="conover")
    assert result.friedman.statistic == approx(10.952, abs=5e-4)
    assert result.pair("C4.5", "C4.5+m").p_adjusted == approx(0.0430, abs=5e-5)
    assert result.pair("C4.5", "C4.5+m+cf").p_adjusted == approx(0.0330, abs=5e-5)
    assert compare(table, test="nemenyi").friedman.critical_difference == approx(1.25, abs=5e-3)


def test_demsars_mean_ranks():
    table = pd.DataFrame(DEMSAR, dtype=float)
    table.loc[12, "C4.5+cf"] += 0.1  # the paper ranks unrounded scores, which break this tie
    expected = {"C4.5": 3.143, "C4.5+m": 2.000, "C4.5+cf": 2.893, "C4.5+m+cf": 1.964}
    assert compare(table / 1000).mean_ranks == approx(expected, abs=5e-4)


def test_discopop_shows_no_gain_and_three_losses():
    result = compare(summary=DISCOPOP.split(), n=805, baseline="DPO")
    found = {pair.a: pair.p_adjusted for pair in result.pairs if pair.significant}
    assert found == approx({"DBAQL": 0.00324, "CELL": 0.00165, "PFL": 4.1e-7}, rel=0.1)
    assert {pair.winner for pair in result.pairs} == {"DPO", None}
    assert result.pair("LRML", "DPO").p_value == approx(0.756, abs=5e-4)


def test_conovers_test_on_sachss_example():
    result = compare(pd.DataFrame(SACHS, columns=list("ABCDEF")), test="conover")
    found = [result.pair(other, "F").p_value for other in "ABCDE"]
    assert found == approx([8e-08, 0.00621, 0.02468, 3.3e-07, 0.08511], rel=0.05)
