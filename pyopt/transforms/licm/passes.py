"""The four flags of loop-invariant code motion. Each hoists from every outermost loop, under its own policy."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.core import Operation
from pyopt.transforms import NoOptions
from pyopt.transforms.licm.hoist import hoist_nest, outermost_loops
from pyopt.transforms.licm.policy import Policy
from pyopt.transforms.remarks import Remarks
from pyopt.transforms.scheduling.context import Context


class Options(NamedTuple):
    guard: bool = True
    noalias_args: bool = False
    version: bool = False


class AliasOptions(NamedTuple):
    noalias_args: bool = False


def run(root: Operation, options: Options, remarks: Remarks) -> bool:
    policy = Policy(guards=options.guard, versions=options.version)
    return _hoist_everywhere(root, Context(remarks, noalias_args=options.noalias_args), policy)


def run_affine(root: Operation, options: Options, remarks: Remarks) -> bool:
    policy = Policy(only_affine=True, guards=options.guard, versions=options.version)
    return _hoist_everywhere(root, Context(remarks, noalias_args=options.noalias_args), policy)


def run_as_upstream(root: Operation, options: NoOptions, remarks: Remarks) -> bool:
    return _hoist_everywhere(root, Context(remarks), Policy(guards=False, moves_accesses=False, is_drop_in=True))


def run_affine_as_upstream(root: Operation, options: AliasOptions, remarks: Remarks) -> bool:
    policy = Policy(only_affine=True, guards=False, is_drop_in=True)
    return _hoist_everywhere(root, Context(remarks, noalias_args=options.noalias_args), policy)


def _hoist_everywhere(root: Operation, context: Context, policy: Policy) -> bool:
    changed = False
    for loop in outermost_loops(root, policy):
        log = hoist_nest(context, loop, policy)
        log.report(context)
        changed |= log.has_changes
    return changed
