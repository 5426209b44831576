"""A tensor that is only asked for its sizes need not exist. This answers those questions without it."""

from __future__ import annotations

from pyopt.analysis.index_expr import Expr, values_in
from pyopt.analysis.index_values import IndexValues, asked_size
from pyopt.ir.core import Operation, Value
from pyopt.transforms.scheduling.context import Context


def answer_to(user: Operation, values: IndexValues) -> Expr | None:
    """The size, if `user` only asks for one, and that can be computed without the tensor."""
    asked = asked_size(user)
    if asked is None:
        return None
    size = values.size(*asked)
    return None if asked[0] in values_in(size) else size


def answer_size_queries(tensor: Value, context: Context) -> None:
    """Replace each `tensor.dim` of `tensor` that has such an answer."""
    for user in tensor.users:
        if (size := answer_to(user, context.values)) is not None:
            context.rewriter.replace(user, context.tiles_before(user).value(size))
