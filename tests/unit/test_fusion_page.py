"""The manual's table of refusal codes lists exactly the codes that consumer fusion can give."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_page_lists_each_code():
    sources = [
        path for name in ("fusion/consumer", "tiling") for path in (ROOT / "pyopt/transforms" / name).glob("*.py")
    ]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    given = set(re.findall(r'(?:Refusal\(\s*|code: str = |code=)"([a-z-]+)"', text))
    page = (ROOT / "docs/fusion.md").read_text(encoding="utf-8")
    table = page.partition("## Refusal codes")[2].partition("\n## ")[0]
    listed = {code for row in re.findall(r"^\| (`.*?) \|", table, re.M) for code in re.findall(r"`(.*?)`", row)}
    assert listed == given
