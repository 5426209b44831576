"""How an op table names a rule of `pyopt.analysis.index_rules`, which is imported only if a pass asks."""

from pyopt.ir.deferred import Deferred


def index_rule(name: str) -> Deferred:
    return Deferred("pyopt.analysis.index_rules", name)
