"""Index arithmetic in a canonical form, so that two spellings of one quantity compare equal.

An expression is an `int`, or a sum of products of atoms. An atom is an unknown, the count of a loop's iterations so
far, or a floordiv, mod, min or max that could not be simplified. Every atom carries the interval it lies in. Integers
are unbounded here, and divisors are positive. Reading expressions from the IR is the job of `index_values`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from math import gcd, inf
from typing import Final, TypeAlias

from pyopt.ir.core import Value

FLOORDIV: Final = "floordiv"
MOD: Final = "mod"
MIN: Final = "min"
MAX: Final = "max"


class Atom:
    __slots__ = ("high", "low", "order")
    low: float
    high: float
    order: int
    """Sorts the factors of a product, the same way in every run."""


class Unknown(Atom):
    """An integer `value` whose origin says nothing, or the size of its dimension `dim` if it is a tensor."""

    __slots__ = ("dim", "value")

    def __init__(self, order: int, value: Value, dim: int | None = None) -> None:
        self.order, self.value, self.dim = order, value, dim
        self.low, self.high = -inf if dim is None else 0, inf


class Counter(Atom):
    """Runs from 0 to `trips - 1`, while the induction variable `value` is `start + step * counter`."""

    __slots__ = ("span", "start", "step", "trips", "value", "variable")

    def __init__(self, order: int, value: Value, start: Expr, step: Expr, trips: Expr, span: Expr = 0) -> None:
        self.order, self.value, self.start, self.step, self.trips = order, value, start, step, trips
        self.variable = Unknown(order, value)
        """The induction variable as an atom of its own, for writing expressions back as IR."""
        self.span = span
        """The upper bound less `start`, which `step * counter` stays below; or 0 if that is not known."""
        self.low, self.high = 0, max(bounds(trips)[1] - 1, 0)


class Compound(Atom):
    """Made by `floordiv`, `mod`, `minimum` and `maximum`. Two with one kind and the same operands are equal."""

    __slots__ = ("_hash", "_key", "kind", "operands")

    def __init__(self, kind: str, operands: tuple[Expr, ...], low: float, high: float) -> None:
        self.kind, self.operands, self.low, self.high = kind, operands, low, high
        self._key = (kind, frozenset(operands) if kind in (MIN, MAX) else operands)
        self._hash = hash(self._key)
        self.order = hash(((FLOORDIV, MOD, MIN, MAX).index(kind), sum([_order_of(operand) for operand in operands])))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Compound) and self._key == other._key


Product: TypeAlias = tuple[Atom, ...]


class Sum:
    """An expression that is not a constant. Never changed. The constant term is that of the empty product."""

    __slots__ = ("_atoms", "_hash", "terms")

    def __init__(self, terms: dict[Product, int]) -> None:
        self.terms = terms
        self._hash: int | None = None
        self._atoms: dict[Atom, None] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(frozenset(self.terms.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sum) and self.terms == other.terms

    def __add__(self, other: Expr) -> Expr:
        return self._plus(other, 1)

    __radd__ = __add__

    def __sub__(self, other: Expr) -> Expr:
        return self._plus(other, -1)

    def __rsub__(self, other: int) -> Expr:
        return self * -1 + other

    def __neg__(self) -> Expr:
        return self * -1

    def __mul__(self, other: Expr) -> Expr:
        if isinstance(other, int):
            if other in (0, 1):
                return self if other else 0
            return Sum({product: factor * other for product, factor in self.terms.items()})
        terms: dict[Product, int] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                product = tuple(sorted(left + right, key=lambda atom: atom.order))
                terms[product] = terms.get(product, 0) + a * b
        return from_terms(terms)

    __rmul__ = __mul__

    def _plus(self, other: Expr, sign: int) -> Expr:
        if other == 0:
            return self
        terms = self.terms.copy()
        for product, factor in terms_of(other).items():
            terms[product] = terms.get(product, 0) + factor * sign
        return from_terms(terms)

    def __repr__(self) -> str:
        return spell(self)


Expr: TypeAlias = int | Sum


def of_atom(atom: Atom) -> Sum:
    return Sum({(atom,): 1})


def terms_of(expr: Expr) -> Mapping[Product, int]:
    return {(): expr} if isinstance(expr, int) else expr.terms


def from_terms(terms: Mapping[Product, int]) -> Expr:
    kept = {product: factor for product, factor in terms.items() if factor}
    return kept.get((), 0) if len(kept) <= (() in kept) else Sum(kept)


def atoms_in(expr: Expr) -> Mapping[Atom, None]:
    """Every atom, also those inside compounds, as an ordered set."""
    if isinstance(expr, int):
        return {}
    if expr._atoms is None:
        expr._atoms = {}
        for product in expr.terms:
            for atom in product:
                expr._atoms[atom] = None
                for operand in atom.operands if isinstance(atom, Compound) else ():
                    expr._atoms.update(atoms_in(operand))
    return expr._atoms


def values_in(expr: Expr) -> list[Value]:
    """The SSA values from which it can be computed."""
    return [atom.value for atom in atoms_in(expr) if isinstance(atom, (Unknown, Counter))]


def _order_of(expr: Expr) -> int:
    return sum([hash((factor, *[atom.order for atom in product])) for product, factor in terms_of(expr).items()])


# Intervals


def bounds(expr: Expr) -> tuple[float, float]:
    """An interval that holds every value of `expr`."""
    if isinstance(expr, int):
        return expr, expr
    total_low: float = 0
    total_high: float = 0
    for product, factor in expr.terms.items():
        low: float = factor
        high: float = factor
        for atom in product:
            corners = [a * b if a and b else 0 for a in (low, high) for b in (atom.low, atom.high)]
            low, high = min(corners), max(corners)
        total_low += low
        total_high += high
    return total_low, total_high


def is_nonnegative(expr: Expr, effort: int = 2) -> bool:
    """True only if that is proved, by putting bounds in place of at most `effort` atoms."""
    low, high = bounds(expr)
    if low >= 0 or high < 0 or not effort:
        return low >= 0
    if len(options := alternatives(expr, MIN)) > 1:
        return all(is_nonnegative(option, effort) for option in options)
    return any(is_nonnegative(lower, effort - 1) for atom in atoms_in(expr) for lower in _lower_bounds(expr, atom))


def may_divide_by_zero(expr: Expr) -> bool:
    """Whether it is unsafe to compute ahead of the ops that it was read from."""
    divisions = [atom for atom in atoms_in(expr) if isinstance(atom, Compound) and atom.kind in (FLOORDIV, MOD)]
    return any(bounds(division.operands[1])[0] <= 0 for division in divisions)


def _lower_bounds(expr: Expr, atom: Atom) -> list[Expr]:
    """Expressions without `atom` that are at most `expr`."""
    is_quotient = isinstance(atom, Compound) and atom.kind == FLOORDIV
    parts = linear_in(expr, atom) if is_quotient or isinstance(atom, Counter) else None
    if parts is None:
        return []
    rest, coefficient = parts
    if isinstance(atom, Counter):
        # An induction variable lies between its loop's bounds, which is what keeps `N - iv` from being negative.
        low, high = bounds(coefficient)
        if low >= 0:
            return [rest]
        found = [rest + coefficient * (trips - 1) for trips in alternatives(atom.trips, MIN) if high <= 0]
        if isinstance(times := divide_exactly(coefficient, atom.step), int) and times < 0:
            found += [rest + times * (end - 1) for end in alternatives(atom.span, MIN) if end != 0]
        return found
    # Rounding down loses less than one divisor, which is what makes `T * ceildiv(N, T)` reach N.
    assert isinstance(atom, Compound)
    dividend, divisor = atom.operands
    times = divide_exactly(coefficient, divisor)
    if times is None:
        return []
    low, high = bounds(times)
    return [rest + times * (dividend - divisor + 1)] if low >= 0 else [rest + times * dividend] if high <= 0 else []


def _divided_bound(bound: float, divisor: int) -> float:
    return bound if bound in (inf, -inf) else bound // divisor


# Division


def divide_exactly(dividend: Expr, divisor: Expr) -> Expr | None:
    """The quotient, if `dividend` is evidently a multiple of `divisor`."""
    if divisor == 1:
        return dividend
    if divisor == 0:
        return None
    quotient, rest = _long_division(dividend, divisor)
    if rest == 0:
        return quotient
    for kind in (MIN, MAX):
        if isinstance(divisor, int) and divisor > 0 and len(options := alternatives(dividend, kind)) > 1:
            parts = [part for option in options if (part := divide_exactly(option, divisor)) is not None]
            return _extreme(kind, parts) if len(parts) == len(options) else None
    return None


def _long_division(dividend: Expr, divisor: Expr) -> tuple[Expr, Expr]:
    """A quotient q and a rest r with `dividend == q * divisor + r`, and as little in r as is evident."""
    if isinstance(divisor, int):
        if isinstance(dividend, int):
            return divmod(dividend, divisor)
        whole = {p: factor // divisor for p, factor in dividend.terms.items() if not p or not factor % divisor}
        quotient = from_terms(whole)
        return quotient, dividend - quotient * divisor
    leading = max(divisor.terms, key=lambda product: (len(product), [atom.order for atom in product]))
    quotient, rest = 0, dividend
    for _ in range(2 * len(terms_of(dividend))):
        step = _divided_term(rest, leading, divisor.terms[leading])
        if step == 0:
            break
        quotient, rest = quotient + step, rest - step * divisor
    return quotient, rest


def _divided_term(expr: Expr, by_product: Product, by_factor: int) -> Expr:
    """The first term of `expr` that the given term divides, divided by it; or 0."""
    for product, factor in terms_of(expr).items():
        if not factor % by_factor and all(product.count(atom) >= by_product.count(atom) for atom in by_product):
            left = list(product)
            for atom in by_product:
                left.remove(atom)
            return from_terms({tuple(left): factor // by_factor})
    return 0


def _common_factor(expr: Sum, divisor: int) -> int:
    return gcd(divisor, *[factor for product, factor in expr.terms.items() if product])


def floordiv(dividend: Expr, divisor: Expr) -> Expr:
    quotient, rest = _long_division(dividend, divisor)
    if rest == 0:
        return quotient
    for kind in (MIN, MAX):
        if len(options := alternatives(dividend, kind)) > 1:
            return _extreme(kind, [floordiv(option, divisor) for option in options])
    low, high = bounds(rest)
    if not isinstance(divisor, int):
        return quotient + of_atom(Compound(FLOORDIV, (rest, divisor), min(low, 0), max(high, 0)))
    low, high = _divided_bound(low, divisor), _divided_bound(high, divisor)
    if low == high or isinstance(rest, int):
        return quotient + int(low)
    if (common := _common_factor(rest, divisor)) > 1:
        return quotient + floordiv(_long_division(rest, common)[0], divisor // common)
    constant = rest.terms.get((), 0)
    inner = _lone_compound(rest - constant, FLOORDIV)
    if inner is not None and isinstance(inner.operands[1], int):
        return quotient + floordiv(inner.operands[0] + inner.operands[1] * constant, inner.operands[1] * divisor)
    return quotient + of_atom(Compound(FLOORDIV, (rest, divisor), low, high))


def ceildiv(dividend: Expr, divisor: Expr) -> Expr:
    return floordiv(dividend + divisor - 1, divisor)


def mod(dividend: Expr, divisor: Expr) -> Expr:
    rest = _long_division(dividend, divisor)[1]
    if isinstance(divisor, int):
        if isinstance(rest, int):
            return rest
        low, high = bounds(rest)
        if (period := _divided_bound(low, divisor)) == _divided_bound(high, divisor):
            return rest - int(period) * divisor
        if (common := _common_factor(rest, divisor)) > 1:
            reduced, constant = _long_division(rest, common)
            return mod(reduced, divisor // common) * common + constant
    return 0 if rest == 0 else of_atom(Compound(MOD, (rest, divisor), 0, max(bounds(divisor)[1] - 1, 0)))


def recombined(expr: Expr) -> Expr:
    """The same value, with `x` in place of `m * (x floordiv m) + x mod m`."""
    for atom in atoms_in(expr):
        if isinstance(atom, Compound) and atom.kind == MOD and (parts := linear_in(expr, atom)):
            dividend, divisor = atom.operands
            shorter = parts[0] + parts[1] * (dividend - divisor * floordiv(dividend, divisor))
            if len(atoms_in(shorter)) < len(atoms_in(expr)):
                return recombined(shorter)
    return expr


def _lone_compound(expr: Expr, kind: str) -> Compound | None:
    match list(terms_of(expr).items()):
        case [((Compound() as atom,), 1)] if atom.kind == kind:
            return atom
    return None


# Minimum and maximum


def alternatives(expr: Expr, kind: str) -> list[Expr]:
    """Expressions of which `expr` is the MIN, or the MAX: `min(a, b) - c` gives `a - c` and `b - c`."""
    for product, factor in terms_of(expr).items():
        atom = product[0] if len(product) == 1 else None
        if isinstance(atom, Compound) and atom.kind in (MIN, MAX) and (atom.kind == kind) == (factor > 0):
            rest = expr - of_atom(atom) * factor
            return [rest + operand * factor for operand in atom.operands]
    return [expr]


def minimum(*operands: Expr) -> Expr:
    return _extreme(MIN, operands)


def maximum(*operands: Expr) -> Expr:
    return _extreme(MAX, operands)


def _extreme(kind: str, operands: Iterable[Expr]) -> Expr:
    def beats(a: Expr, b: Expr) -> bool:
        return is_nonnegative(b - a if kind == MIN else a - b)

    kept: list[Expr] = []
    for option in [option for operand in operands for option in alternatives(operand, kind)]:
        if not any(beats(other, option) for other in kept):
            kept = [other for other in kept if not beats(option, other)] + [option]
    if len(kept) == 1:
        return kept[0]
    choose = min if kind == MIN else max
    lows, highs = zip(*[bounds(option) for option in kept], strict=True)
    return of_atom(Compound(kind, tuple(kept), choose(lows), choose(highs)))


# Taking apart and rewriting


def linear_in(expr: Expr, atom: Atom) -> tuple[Expr, Expr] | None:
    """(a, b), both free of `atom`, such that `expr` is `a + b * atom`."""
    free: dict[Product, int] = {}
    scaled: dict[Product, int] = {}
    for product, factor in terms_of(expr).items():
        if atom in product:
            at = product.index(atom)
            scaled[product[:at] + product[at + 1 :]] = factor
        else:
            free[product] = factor
    parts = from_terms(free), from_terms(scaled)
    return None if atom in atoms_in(parts[0]) or atom in atoms_in(parts[1]) else parts


def same(a: Expr, b: Expr) -> bool:
    """True only if the two are proved equal."""
    if a == b:
        return True
    if isinstance(a, int) and isinstance(b, int):
        return False
    return recombined(a - b) == 0 or minimum(a) == minimum(b) or maximum(a) == maximum(b)


_REBUILD: Final[dict[str, Callable[..., Expr]]] = {FLOORDIV: floordiv, MOD: mod, MIN: minimum, MAX: maximum}


def substitute(expr: Expr, replacement: Callable[[Atom], Expr | None]) -> Expr:
    """Put `replacement(atom)` in place of each atom for which that is not None, and simplify."""
    if isinstance(expr, int):
        return expr
    total: Expr = 0
    for product, factor in expr.terms.items():
        term: Expr = factor
        for atom in product:
            new = replacement(atom)
            if new is None and isinstance(atom, Compound):
                operands = tuple([substitute(operand, replacement) for operand in atom.operands])
                is_undefined = atom.kind in (FLOORDIV, MOD) and bounds(operands[1])[1] <= 0
                if operands != atom.operands and not is_undefined:
                    new = _REBUILD[atom.kind](*operands)
            term *= of_atom(atom) if new is None else new
        total += term
    return total


def spell(expr: Expr) -> str:
    """For messages, with values named as the input names them."""
    text = ""
    for product, factor in sorted(terms_of(expr).items(), key=lambda term: not term[0]):
        factors = [_spell_atom(atom) for atom in product]
        if abs(factor) != 1 or not product:
            factors.insert(0, str(abs(factor)))
        text += f" {'-' if factor < 0 else '+'} {' * '.join(factors)}"
    return text[3:] if text[1] == "+" else f"-{text[3:]}"


def _spell_atom(atom: Atom) -> str:
    if isinstance(atom, Compound):
        return f"{atom.kind}({', '.join([spell(operand) for operand in atom.operands])})"
    assert isinstance(atom, (Unknown, Counter))
    name = atom.value.name or "%?"
    if isinstance(atom, Counter):
        return name if (atom.start, atom.step) == (0, 1) else f"iteration({name})"
    return name if atom.dim is None else f"dim({name}, {atom.dim})"
