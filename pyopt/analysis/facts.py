"""What is sure to hold where a block runs: the bounds of the loops around it, and the conditions of the branches.

A fact is an index expression that is not negative. Proofs go through `feasibility`, so "no" only means "not proved".
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import inf
from typing import Final, NamedTuple

from pyopt.analysis import index_expr
from pyopt.analysis.feasibility import Constraint, Linear, has_no_solution
from pyopt.analysis.index_expr import Atom, Compound, Counter, Expr, Product, Sum, atoms_in, bounds, terms_of
from pyopt.analysis.index_values import IndexValues, from_affine
from pyopt.dialects.affine import ops as affine
from pyopt.dialects.affine import views as affine_views
from pyopt.dialects.arith import ops as arith
from pyopt.dialects.arith.views import Compare
from pyopt.dialects.scf import ops as scf
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.interfaces import AffineLoop, AppliedMap, CountedLoop

MAX_FACTS: Final = 24
"""Only this many of the nearest facts take part in a proof, so that its cost does not grow with the nest."""
MAX_ATOMS: Final = 32
"""How many atoms of one proof are replaced by what defines them. The others keep only their intervals."""


class Fact(NamedTuple):
    expr: Expr
    depth: int
    """That of the block from which on it holds."""


class _Scope(NamedTuple):
    depth: int
    facts: tuple[Fact, ...]
    """Nearest first."""


class Interval(NamedTuple):
    """An induction variable is at least each of `lowers`, and below each of `uppers`."""

    lowers: Sequence[Expr]
    uppers: Sequence[Expr]

    @property
    def widths(self) -> list[Expr]:
        return [upper - lower for upper in self.uppers for lower in self.lowers]


class Facts:
    """Remembers its answers, which hold until an op moves."""

    def __init__(self) -> None:
        self._values = IndexValues()
        self._scopes: dict[Block | None, _Scope] = {None: _Scope(0, ())}
        self._ranges: dict[Value, list[Expr]] = {}
        """For each induction variable, the facts that its bounds give."""
        self._runs: dict[Operation, bool | None] = {}

    def values_in(self, block: Block | None) -> IndexValues:
        """The reader of index values, once it knows the induction variables that `block` can see."""
        self._scope(block)
        return self._values

    def evaluate(self, applied: AppliedMap, block: Block | None) -> list[Expr | None]:
        """The results of a map that is used in `block`. None is a result that divides by zero."""
        map_, operands = applied
        inputs = [self.values_in(block).of(operand) for operand in operands]
        dims, symbols = inputs[: map_.dim_count], inputs[map_.dim_count :]
        return [from_affine(result, dims, symbols) for result in map_.results]

    def known(self, block: Block | None) -> list[Expr]:
        return [fact.expr for fact in self._scope(block).facts]

    def known_after_move(self, block: Block | None, moved: Operation, destination: Block | None) -> list[Expr]:
        """What would hold in `block`, which is the block of `moved` or one inside it, if that were in `destination`."""
        depth = self._scope(moved.parent).depth
        return [fact.expr for fact in self._scope(block).facts if fact.depth > depth] + self.known(destination)

    # Proofs

    def proves(self, claim: Expr, known: Sequence[Expr]) -> bool:
        """Whether `claim` is never negative where all of `known` hold."""
        if index_expr.is_nonnegative(claim):
            return True
        if isinstance(claim, int):
            return False
        options = index_expr.alternatives(claim, index_expr.MIN)
        if len(options) > 1:
            return all(self.proves(option, known) for option in options)
        system = System(self)
        system.assume([-claim - 1, *self._bearing_on(claim, known)])
        return system.is_contradictory()

    def _bearing_on(self, claim: Expr, known: Sequence[Expr]) -> list[Expr]:
        """The facts that share an atom with `claim`, or with another such fact. The rest would only slow its proof."""
        reached: set[Atom] = set()
        found, rest, new = [], list(known), [claim]
        while new and rest:
            atoms = [atom for expr in new for atom in atoms_in(expr) if atom not in reached]
            reached.update(atoms)
            related = [fact for fact in rest if not reached.isdisjoint(atoms_in(fact))]
            rest = [fact for fact in rest if reached.isdisjoint(atoms_in(fact))] if related else rest
            found += related
            definitions = [fact for atom in atoms for fact in self.definition_of(atom)]
            new = related + definitions if len(reached) < MAX_ATOMS else related
        return found

    def intervals(self, loop: Operation) -> list[Interval] | None:
        """One for each induction variable, if the bounds can be read as integers."""
        block = loop.parent
        if isinstance(loop, AffineLoop):
            sides = [self.evaluate(bound, block) for bound in (*loop.lower_bounds, *loop.upper_bounds)]
            read = [[expr for expr in side if expr is not None] for side in sides]
            rank = len(read) // 2
            return list(map(Interval, read[:rank], read[rank:])) if read == sides and all(read) else None
        if isinstance(loop, CountedLoop) and (ranges := self.values_in(block).ranges(loop)) is not None:
            return [Interval([start], [stop]) for start, stop, _ in ranges]
        return None

    def widths(self, loop: Operation) -> list[Expr] | None:
        """The loop runs exactly if all of these are positive."""
        intervals = self.intervals(loop)
        return None if intervals is None else [width for interval in intervals for width in interval.widths]

    def always_runs(self, loop: Operation) -> bool:
        """Whether the body runs at least once each time that the loop is reached."""
        return self._decide_runs(loop) is True

    def never_runs(self, loop: Operation) -> bool:
        return self._decide_runs(loop) is False

    def _decide_runs(self, loop: Operation) -> bool | None:
        if loop not in self._runs:
            widths = self.widths(loop)
            known = () if all(isinstance(width, int) for width in widths or ()) else self.known(loop.parent)
            if widths is not None and all(self.proves(width - 1, known) for width in widths):
                self._runs[loop] = True
            else:
                self._runs[loop] = False if any(self.proves(-width, known) for width in widths or ()) else None
        return self._runs[loop]

    def definition_of(self, atom: Atom) -> Sequence[Expr]:
        """Facts that tie an atom to what it is made of."""
        if isinstance(atom, Counter):
            return self._ranges.get(atom.value, ())
        if not isinstance(atom, Compound):
            return ()
        whole = index_expr.of_atom(atom)
        if atom.kind in (index_expr.MIN, index_expr.MAX):
            return [(operand - whole) * (1 if atom.kind == index_expr.MIN else -1) for operand in atom.operands]
        dividend, divisor = atom.operands
        if not isinstance(divisor, int):
            return [divisor - 1 - whole] if atom.kind == index_expr.MOD else ()
        if atom.kind == index_expr.FLOORDIV:
            return [dividend - whole * divisor, whole * divisor + divisor - 1 - dividend]
        error = dividend - index_expr.floordiv(dividend, divisor) * divisor - whole
        return [error, -error]

    # Reading the facts

    def _scope(self, block: Block | None) -> _Scope:
        scopes, unread = self._scopes, []
        outer = block
        while outer not in scopes:
            assert outer is not None
            unread.append(outer)
            owner = outer.parent_op
            outer = None if owner is None else owner.parent
        depth, facts = scopes[outer]
        for inner in reversed(unread):
            depth += 1
            # What an atom's interval says already would only crowd out the rest.
            added = [Fact(expr, depth) for expr in self._entry_facts(inner) if bounds(expr)[0] < 0]
            facts = (*added, *facts)[:MAX_FACTS]
            scopes[inner] = _Scope(depth, facts)
        return scopes[block]

    def _entry_facts(self, block: Block) -> list[Expr]:
        owner = block.parent_op
        if isinstance(owner, AffineLoop | CountedLoop):
            return self._enter_loop(owner)
        if owner is None or owner.definition not in (affine.IF, scf.IF):
            return []
        holds = block.parent is owner.regions[0]
        if isinstance(owner, affine_views.If):
            return self._set_facts(owner, holds)
        return self._condition_facts(owner.operands[0], holds)

    def _enter_loop(self, loop: AffineLoop | CountedLoop) -> list[Expr]:
        facts: list[Expr] = []
        for variable, interval, step in zip(
            loop.induction_variables, self.intervals(loop) or (), loop.steps, strict=False
        ):
            if isinstance(loop, AffineLoop) and isinstance(step, int) and step > 0:
                self._count(variable, interval, step)
            at = self._values.of(variable)
            within = [at - lower for lower in interval.lowers] + [upper - 1 - at for upper in interval.uppers]
            self._ranges[variable] = within
            facts += within
        return facts

    def _count(self, variable: Value, interval: Interval, step: int) -> None:
        """Express an affine induction variable by the count of iterations, which shows its step and its start."""
        start = index_expr.maximum(*interval.lowers)
        if len(atoms_in(start)) < MAX_ATOMS:
            width = index_expr.minimum(*interval.uppers) - start
            counter = Counter(-1 - len(self._ranges), variable, start, step, index_expr.ceildiv(width, step), width)
            self._values.remember(variable, start + index_expr.of_atom(counter) * step)

    def _set_facts(self, branch: affine_views.If, holds: bool) -> list[Expr]:
        condition, inputs = branch.condition, [self._values.of(operand) for operand in branch.operands]
        if not holds and (len(condition.constraints) > 1 or condition.constraints[0][1]):
            return []
        facts: list[Expr] = []
        for constraint, is_equality in condition.constraints:
            expr = from_affine(constraint, inputs[: condition.dim_count], inputs[condition.dim_count :])
            if expr is not None:
                facts += [expr, -expr] if is_equality else [expr if holds else -expr - 1]
        return facts

    def _condition_facts(self, condition: Value, holds: bool) -> list[Expr]:
        facts: list[Expr] = []
        pending = [condition]
        for _ in range(MAX_FACTS):
            op = pending.pop().op if pending else None
            if op is not None and op.definition is (arith.ANDI if holds else arith.ORI):
                pending += op.operands
            elif isinstance(op, Compare) and op.definition is arith.CMPI:
                lhs, rhs = map(self._values.of, op.operands)
                facts += _comparison_facts(op.predicate if holds else _NEGATED[op.predicate], lhs, rhs)
        return facts


_OPPOSITES: Final = {"eq": "ne", "slt": "sge", "sle": "sgt", "ult": "uge", "ule": "ugt"}
_NEGATED: Final = {**_OPPOSITES, **{second: first for first, second in _OPPOSITES.items()}}


def _comparison_facts(predicate: str, lhs: Expr, rhs: Expr) -> list[Expr]:
    if predicate in ("eq", "ne"):
        return [lhs - rhs, rhs - lhs] if predicate == "eq" else []
    small, large = (lhs, rhs) if predicate[1] == "l" else (rhs, lhs)
    margin = large - small - int(predicate.endswith("t"))
    if predicate.startswith("s"):
        return [margin]
    return [margin, small] if index_expr.is_nonnegative(large) else []


class System:
    """Facts about one or two moments of a run, as linear constraints whose variables are products of atoms."""

    def __init__(self, facts: Facts, varies: Callable[[Atom], bool] = lambda atom: False) -> None:
        """`varies` tells the atoms that may have another value at each moment."""
        self._facts = facts
        self._varies = varies
        self._constraints: list[Constraint] = []
        self._variables: set[tuple[Product, int]] = set()
        self._undefined: list[tuple[Product, int]] = []

    def linear(self, expr: Expr, moment: int = 0) -> Linear:
        terms: dict[Hashable, int] = {}
        for product, factor in terms_of(expr).items():
            if product:
                variable = product, moment if moment and any(map(self._varies, product)) else 0
                terms[variable] = factor
                if variable not in self._variables:
                    self._variables.add(variable)
                    self._undefined.append(variable)
        return Linear(terms, terms_of(expr).get((), 0))

    def assume(self, facts: Iterable[Expr], moment: int = 0) -> None:
        self.require([Constraint(self.linear(fact, moment)) for fact in facts])

    def require(self, constraints: Iterable[Constraint]) -> None:
        self._constraints += constraints

    def is_contradictory(self) -> bool:
        # The list grows while it is read, as definitions bring in further variables.
        for count, (product, moment) in enumerate(self._undefined):
            whole = Sum({product: 1})
            low, high = bounds(whole)
            self.assume([whole - int(low)] if low > -inf else (), moment)
            self.assume([int(high) - whole] if high < inf else (), moment)
            if count < MAX_ATOMS and len(product) == 1:
                self.assume(self._facts.definition_of(product[0]), moment)
        return has_no_solution(self._constraints)
