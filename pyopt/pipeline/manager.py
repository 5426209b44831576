"""Runs a pipeline: finds the ops that each pass is for, verifies what it leaves, and tells the instruments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import Location
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import verify
from pyopt.pipeline.passes import ANY_OP, Pass, Pipeline, Step
from pyopt.transforms.remarks import Remarks

if TYPE_CHECKING:
    from pyopt.pipeline.plugins import Catalog


class ManagingPass(Pass):
    """A built-in pass whose `run` gets the Manager as a fourth argument, as those for transform scripts do."""

    __slots__ = ()


class ScriptOp(NamedTuple):
    """The options of a Step that stands for one op of a transform script."""

    location: Location
    noalias_args: bool
    """Whether this op, or one before it, took it that no two buffer arguments share memory."""


class PassFault(Exception):
    """A bug in a pass: it raised the exception that is this one's cause, or it left IR that does not verify."""

    def __init__(self, step: Step, what_it_did: str) -> None:
        super().__init__(f"pass '{step.name}' {what_it_did}")
        self.step = step


class Instrument:
    """Watches the passes run. `ops` are those that the pass is run on."""

    follows_each_op = False
    """Whether it wants mlir-opt's order, where one function goes through a whole nested pipeline before the next.

    Otherwise each pass is run on all functions at once, so that what looks at the whole module does so once a pass.
    """

    reads_ir = False
    """Whether the IR must be verified before it is told of each op of a script."""

    def before(self, step: Step, ops: Sequence[Operation]) -> None:
        pass

    def after_script_op(self, step: Step, root: Operation) -> None:
        """Within the pass that runs a transform script. By default each op counts as a pass that has just run."""
        self.after(step, [root], True)

    def after(self, step: Step, ops: Sequence[Operation], changed: bool) -> None:
        pass

    def failed(self, step: Step, ops: Sequence[Operation]) -> None:
        pass

    def finish(self) -> None:
        """The whole pipeline has run."""


def run_pipeline(
    pipeline: Pipeline,
    root: Operation,
    remarks: Remarks,
    catalog: Catalog,
    instruments: Sequence[Instrument] = (),
    verify_each: bool = True,
) -> None:
    """Run `pipeline` on `root`, which is verified. Instruments nest: the first is told first before, and last after."""
    if pipeline.anchor not in (ANY_OP, root.name):
        remedy = f"write it as {root.name}({pipeline.anchor}(...))"
        message = f"the pipeline is for '{pipeline.anchor}', but the top-level op is '{root.name}'; {remedy}"
        raise DiagnosticError(root.location, message)
    Manager(root, remarks, catalog, instruments, verify_each).run(pipeline, [root])
    for instrument in instruments:
        instrument.finish()


class Manager:
    def __init__(
        self, root: Operation, remarks: Remarks, catalog: Catalog, instruments: Sequence[Instrument], verify_each: bool
    ) -> None:
        self.root = root
        self.remarks = remarks
        self.catalog = catalog
        self.libraries: dict[str, Operation] = {}
        """The files of named sequences that earlier passes have read, by their real paths."""
        self.instruments = instruments
        self.verify_each = verify_each
        self.one_op_at_a_time = any(instrument.follows_each_op for instrument in instruments)

    def run(self, pipeline: Pipeline, ops: Sequence[Operation]) -> None:
        for step in pipeline.steps:
            if isinstance(step, Step):
                self.run_step(step, ops)
            elif members := [member for op in ops for member in _anchors_in(op, step.anchor)]:
                for group in [[member] for member in members] if self.one_op_at_a_time else [members]:
                    self.run(step, group)

    def run_step(self, step: Step, ops: Sequence[Operation]) -> None:
        for instrument in self.instruments:
            instrument.before(step, ops)
        try:
            changed = self.transform(step, ops)
            if changed and self.verify_each:
                _verify_after(step, ops[0] if len(ops) == 1 else self.root)
        except (DiagnosticError, PassFault):
            for instrument in reversed(self.instruments):
                instrument.failed(step, ops)
            raise
        for instrument in reversed(self.instruments):
            instrument.after(step, ops, changed)

    def script_op_done(self, step: Step) -> None:
        if self.verify_each and any(instrument.reads_ir for instrument in self.instruments):
            _verify_after(step, self.root)
        for instrument in reversed(self.instruments):
            instrument.after_script_op(step, self.root)

    def transform(self, step: Step, ops: Sequence[Operation]) -> bool:
        run: Callable[..., bool] = step.definition.load()
        lent = [self] if isinstance(step.definition, ManagingPass) else []
        try:
            # A plugin that forgets to answer is taken to have changed something.
            answers = [run(op, step.options, self.remarks, *lent) is not False for op in ops]
        except (DiagnosticError, PassFault, MemoryError, BrokenPipeError):
            raise
        except Exception as error:
            raise PassFault(step, "crashed") from error
        return any(answers)


def _verify_after(step: Step, op: Operation) -> None:
    try:
        verify(op)
    except MemoryError:
        raise
    except Exception as error:
        raise PassFault(step, "left IR that is not valid") from error


def _anchors_in(op: Operation, anchor: str) -> list[Operation]:
    members = [member for region in op.regions for block in region.blocks for member in block]
    if anchor == ANY_OP:
        return [member for member in members if _is_isolated(member)]
    named = [member for member in members if member.name == anchor]
    for member in named:
        if not _is_isolated(member):
            message = f"a pipeline cannot be nested on '{anchor}': it needs an op with an isolated body, like func.func"
            raise DiagnosticError(member.location, message)
    return named


def _is_isolated(op: Operation) -> bool:
    """An op of another dialect, such as gpu.module, counts if its regions use nothing from outside."""
    return op.has(Trait.ISOLATED) or (op.has(Trait.OPAQUE) and bool(op.regions) and not op.captured_values())
