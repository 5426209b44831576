"""The built-in passes, by topic. The code of each is imported only when it is used."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.pipeline.passes import Pass
from pyopt.pipeline.table import cleanup, fusion, hoisting, tiling

_TOPICS = (fusion, tiling, hoisting, cleanup)

BUILT_IN: Final[Mapping[str, Pass]] = {definition.name: definition for topic in _TOPICS for definition in topic.PASSES}
