"""The verifier's walk: what every op must satisfy, and when each definition's own checks run.

It trusts nothing that a pass or the parser worked out. Faults are found in the order mlir-opt finds them: an op, then
its regions, then its symbols, and dominance last.
"""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.diagnostics import DiagnosticError, Invalid, Note, counted
from pyopt.ir.dominance import Dominance, is_graph_region
from pyopt.ir.signature import check_signature
from pyopt.ir.symbols import Symbols, symbol_name, visibility
from pyopt.ir.traits import Trait

_NEEDS_A_LOOK = Trait.TERMINATOR | Trait.SYMBOL
_MAY_END = Trait.TERMINATOR | Trait.OPAQUE

_MOST_SIGNATURES = 1 << 15

_sound_signatures: set[tuple[object, ...]] = set()
"""The definitions, with their types, properties and attributes, that have passed `_check_alone` in any module."""


def verify(root: Operation) -> None:
    """Raise DiagnosticError at the first fault in `root` or anything in it."""
    if len(_sound_signatures) > _MOST_SIGNATURES:
        _sound_signatures.clear()
    _Verifier(root).run()


class _Verifier:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.symbols = Symbols()
        self.symbol_users: list[Operation] = []
        self.origin_users: list[Operation] = []
        self.in_scope: dict[Value, None] = {}
        """Values that plainly dominate the current op. Any other use is a doubt, and is looked at properly later."""
        self.doubts: list[tuple[Operation, Value]] = []

    def run(self) -> None:
        self.visit_ops(self.root, self.root.next)
        self.check_symbol_users(0)
        self.check_origins()
        dominance = Dominance()
        for user, value in self.doubts:
            _check_use(user, value, dominance)

    def visit_ops(self, op: Operation | None, stop: Operation | None = None) -> None:
        in_scope, sound_signatures = self.in_scope, _sound_signatures
        while op is not stop and op is not None:
            definition = op.definition
            regions, successors = op.regions, op.successors
            signature: list[object] = [definition, op.properties, op.attributes, len(regions), len(successors)]
            for value in op.operands:
                signature.append(value.type)
                if value not in in_scope:
                    self.doubts.append((op, value))
            signature.append(None)
            results = op.results
            for value in results:
                signature.append(value.type)
            try:
                key = tuple(signature)
                if key not in sound_signatures:
                    _check_alone(op)
                    sound_signatures.add(key)
                if definition.traits & _NEEDS_A_LOOK or definition.parents or successors:
                    _check_place(op)
                if regions:
                    self.visit_regions(op)
                elif definition.check_context is not None:
                    definition.check_context(op)
            except Invalid as fault:
                raise fault.about(op.name, op.location) from None
            if definition.check_symbols is not None:
                self.symbol_users.append(op)
            if definition.check_origins is not None:
                self.origin_users.append(op)
            for value in results:
                in_scope[value] = None
            op = op.next

    def visit_regions(self, op: Operation) -> None:
        definition = op.definition
        _check_region_shapes(op)
        if definition.check_context is not None:
            definition.check_context(op)
        outer_scope, outer_users = self.in_scope, len(self.symbol_users)
        if definition.traits & Trait.ISOLATED:
            self.in_scope = {}
        for region in op.regions:
            for block in region.blocks:
                self.visit_block(op, region, block)
        self.in_scope = outer_scope
        if definition.check_regions is not None:
            definition.check_regions(op)
        if definition.traits & Trait.SYMBOL_TABLE:
            self.check_unique_symbols(op)
            self.check_symbol_users(outer_users)

    def visit_block(self, owner: Operation, region: Region, block: Block) -> None:
        _check_ending(owner, region, block)
        in_scope, outer_count = self.in_scope, len(self.in_scope)
        in_scope.update(dict.fromkeys(block.arguments))
        self.visit_ops(block.first)
        last = block.last
        if last is not None and not last.definition.traits & _MAY_END and not _may_lack_terminator(owner, region):
            raise DiagnosticError(last.location, f"the block ends with '{last.name}', which is not a terminator")
        for _ in range(len(in_scope) - outer_count):
            in_scope.popitem()

    def check_unique_symbols(self, op: Operation) -> None:
        table = self.symbols.table(op)
        for member in op.regions[0].entry:
            name = symbol_name(member)
            if name and table[name] is not member:
                first = Note(table[name].location, "it was first defined here")
                raise DiagnosticError(member.location, f"symbol '@{name}' is defined twice", first)

    def check_symbol_users(self, start: int) -> None:
        for op in self.symbol_users[start:]:
            assert op.definition.check_symbols is not None
            try:
                op.definition.check_symbols(op, self.symbols)
            except Invalid as fault:
                raise fault.about(op.name, op.location) from None
        del self.symbol_users[start:]

    def check_origins(self) -> None:
        memo: dict[object, object] = {}
        for op in self.origin_users:
            assert op.definition.check_origins is not None
            try:
                op.definition.check_origins(op, memo)
            except Invalid as fault:
                raise fault.about(op.name, op.location) from None


def _check_alone(op: Operation) -> None:
    definition = op.definition
    if definition.traits & Trait.OPAQUE:
        return
    if len(op.regions) != len(definition.regions):
        repeats_region = any(shape.repeated for shape in definition.regions.values())
        _check_count(len(op.regions), len(definition.regions), repeats_region, "region")
    if len(op.successors) != len(definition.successors):
        _check_count(len(op.successors), len(definition.successors), definition.repeats_successor, "successor")
    check_signature(op)
    if definition.check is not None:
        definition.check(op)


def _check_count(count: int, named: int, last_repeats: bool, noun: str) -> None:
    if count < named - 1 if last_repeats else count != named:
        wanted = f"at least {counted(named - 1, noun)}" if last_repeats else counted(named, noun)
        raise Invalid(f"needs {wanted}, but has {count}")


def _check_place(op: Operation) -> None:
    definition, parent = op.definition, op.parent_op
    if definition.parents and (parent is None or parent.definition.name not in definition.parents):
        raise Invalid(f"must stand directly in {' or '.join(definition.parents)}")
    if op.next is not None and (op.successors or definition.traits & Trait.TERMINATOR):
        raise Invalid("must be the last op of its block", Note(op.next.location, "this op follows it"))
    for successor in op.successors:
        if op.parent is None or successor.parent is not op.parent.parent or successor.parent is None:
            raise Invalid("branches to a block of another region")
        if successor is successor.parent.entry:
            raise Invalid("branches to the entry block of its region", at=(parent or op).location)
    if definition.traits & Trait.SYMBOL and symbol_name(op) is not None:
        if visibility(op) not in ("public", "private", "nested"):
            raise Invalid(f"needs its visibility to be public, private or nested, but it is '{visibility(op)}'")
        if parent is not None and not parent.has(Trait.SYMBOL_TABLE | Trait.OPAQUE):
            raise Invalid(f"defines a symbol, but stands in {parent.name}, which is not a symbol table")


def _check_region_shapes(op: Operation) -> None:
    if len(op.regions) == 1 and len(op.regions[0].blocks) == 1:
        return  # Every shape allows that.
    shapes = list(op.definition.regions.items())
    for index, region in enumerate(op.regions if shapes else ()):
        name, shape = shapes[min(index, len(shapes) - 1)]
        count = len(region.blocks)
        if count < shape.fewest_blocks:
            raise Invalid(f"needs a block in its region '{name}'")
        if shape.most_blocks is not None and count > shape.most_blocks:
            raise Invalid(f"takes one block in its region '{name}', but has {count}")


def _check_ending(owner: Operation, region: Region, block: Block) -> None:
    last, wanted = block.last, owner.definition.terminator
    if wanted is not None:
        if last is None:
            raise Invalid(f"needs its block to end with {wanted}")
        if last.name != wanted:
            # The fault is at the last op if that is no terminator, or a stray one such as `return` in a loop.
            at = last.location if last.definition.parents or not last.definition.traits & _MAY_END else None
            raise Invalid(f"needs its block to end with {wanted}, not with {last.name}", at=at)
    elif last is None and not _may_lack_terminator(owner, region):
        raise Invalid("has an empty block, but every block needs a terminator")


def _may_lack_terminator(owner: Operation, region: Region) -> bool:
    return len(region.blocks) == 1 and owner.has(Trait.NO_TERMINATOR | Trait.OPAQUE)


def _check_use(user: Operation, value: Value, dominance: Dominance) -> None:
    subject = f"'{user.name}' op uses {value.name or f'operand {user.operands.index(value)}'}"
    definition = Note(value.location, "it is defined here")
    block = value.block
    scope = None if block is None else block.parent_op
    for ancestor in user.ancestors():
        if ancestor is scope:
            break
        if ancestor.has(Trait.ISOLATED) and not value.is_defined_inside(ancestor):
            message = f"{subject} from outside {ancestor.name}, whose body is isolated"
            raise DiagnosticError(user.location, message, definition)
    if not dominance.is_available(value, user) and _is_reachable(user, dominance):
        raise DiagnosticError(user.location, f"{subject}, whose definition does not dominate this use", definition)


def _is_reachable(op: Operation, dominance: Dominance) -> bool:
    block = op.parent
    if block is None or block.parent is None or is_graph_region(block.parent):
        return True
    return block in dominance.tree(block.parent).children
