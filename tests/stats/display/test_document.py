import re

import pytest
from markdown_it import MarkdownIt

from oneaway.stats import compare

NAMES = ["a_b & 50% $x$ #1", "<b>x</b>|*y* `z`", r"[red]\input{f}~^ β"]


@pytest.fixture
def result(random_scores):
    return compare(random_scores(30, 3, step=1).set_axis(NAMES, axis=1))


def test_text_opens_with_the_reading_and_the_verdict_and_keeps_names(result):
    opening = [block.replace("\n", " ") for block in repr(result).split("\n\n")[:2]]
    assert opening == [f"Read as: {result.read_as}", result.verdict]
    assert all(f"\n{name}  " in str(result) for name in NAMES)
    assert "Friedman χ²(2)" in str(result)
    assert "Iman-Davenport F(2, 58)" in str(result)


def test_markdown_renders_names_as_text(result):
    tokens = MarkdownIt().enable("table").parse(result.to_markdown())
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert set(NAMES) <= {children[0].content for children in inline}


def test_latex_is_escaped_ascii_with_even_rows(result):
    latex = result.to_latex()
    assert r"a\_b \& 50\% \$x\$ \#1" in latex
    assert r"{[}red{]}\textbackslash{}input\{f\}\textasciitilde{}\textasciicircum{} $\beta$" in latex
    assert latex.isascii()
    tables = re.findall(r"\\begin{tabular}{(\w+)}(.*?)\\end{tabular}", latex, re.DOTALL)
    assert len(tables) == 2
    for layout, body in tables:
        assert {row.count(" & ") + 1 for row in body.splitlines() if row.endswith(r"\\")} == {len(layout)}


def test_the_notebook_view_is_escaped(result):
    assert "&lt;b&gt;x&lt;/b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()


def test_control_characters_never_reach_the_terminal(random_scores):
    assert "\x1b" not in str(compare(random_scores(9, 2).set_axis(["a\x1b[2J", "b\nc"], axis=1)))


def test_many_pairs_are_cut_to_the_leaders_unless_asked_for(random_scores):
    result = compare(random_scores(30, 12))
    assert (result.to_text().count(" unclear "), result.to_text(full=True).count(" unclear ")) == (11, 66)


@pytest.mark.parametrize("scale", [1e-12, 1e-4, 1e6])
def test_any_scale_shows_its_difference(scale):
    result = compare(summary=[f"a={3 * scale}±{scale / 10}", f"b={scale}±{scale / 10}"])
    assert float(re.search(r"difference is (\S+)", result.verdict)[1]) == pytest.approx(
        2 * scale, abs=0, rel=0.01
    )
