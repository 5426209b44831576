"""The manual's tables of refusal codes list exactly the codes that the fusion passes can give."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ONLY_FOR_SCHEDULES = {"not-a-loop", "other-block"}


def codes_given(*patterns):
    sources = [path for pattern in patterns for path in (ROOT / "pyopt/transforms").glob(pattern)]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    return set(re.findall(r'(?:(?:Refusal|self\._refusal)\(\s*|code: str = |code=)"([a-z-]+)"', text))


def codes_listed(page, heading):
    table = (ROOT / "docs" / page).read_text(encoding="utf-8").partition(f"# {heading}\n")[2].partition("\n#")[0]
    return {code for row in re.findall(r"^\| (`.*?) \|", table, re.M) for code in re.findall(r"`(.*?)`", row)}


@pytest.mark.parametrize(
    ("page", "sources"),
    [
        ("fusion.md", ["fusion/consumer/*.py", "fusion/report.py", "tiling/*.py"]),
        ("producer-fusion.md", ["fusion/producer/*.py"]),
        ("affine.md", ["affine_fusion/*.py", "scalar_replacement/*.py"]),
    ],
)
def test_a_fusion_page_lists_each_code(page, sources):
    assert codes_listed(page, "Refusal codes") == codes_given(*sources)


def test_each_refusal_of_loop_merging_is_listed():
    assert (
        codes_listed("tiling.md", "Refusals of loop merging") >= codes_given("fusion/merging/*.py") - ONLY_FOR_SCHEDULES
    )
