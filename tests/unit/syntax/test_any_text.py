"""Any text gives IR or a located error, and printing what was read is stable.

For a longer hunt: PYOPT_FUZZ_EXAMPLES=100000 pytest tests/unit/syntax/test_any_text.py
"""

import os
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pyopt.ir.diagnostics import DiagnosticError
from tests.support.samples import read, reprint, valid_chunks

EXAMPLES = int(os.environ.get("PYOPT_FUZZ_EXAMPLES", "400"))
seeded = settings(derandomize=True, deadline=None, max_examples=EXAMPLES, database=None)
TOKEN = re.compile(r'"[^"\n]*"|[%^#!@]?[A-Za-z_][\w.]*|%\d+|\d+|->|\s+|.')
ODDITIES = ["0", "-1", "?", "99999999999999999999", "1.5", "i1", "index", "f32", "unit", '""', "[]", "()", "{}", "\0"]


def mutated(rng):
    """One of our own samples, in either form, with a few tokens dropped, doubled or replaced."""
    text = re.sub("//.*", "", rng.choice(valid_chunks()))
    tokens = TOKEN.findall(reprint(text, generic=True, local_scope=True) if rng.random() < 0.5 else text) or [" "]
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(tokens))
        alike = [token for token in tokens if token[:1].isalpha() == tokens[at][:1].isalpha() and not token.isspace()]
        tokens[at] = rng.choice(["", tokens[at] * 2, rng.choice(ODDITIES), *rng.choices(alike or [""], k=3)])
    return "".join(tokens)


def assert_read_or_refused(text):
    try:
        read(text)
    except DiagnosticError as error:
        location = error.diagnostic.location
        assert location.source is not None
        assert 0 <= location.offset <= len(text)
        return
    for generic in (True, False):
        # Twice, since reading simplifies affine expressions by one more step each time, as it does in MLIR.
        printed = reprint(reprint(text, generic=generic), generic=generic)
        assert reprint(printed, generic=generic) == printed


@seeded
@given(st.randoms(use_true_random=True))
def test_mutations_of_our_samples(rng):
    assert_read_or_refused(mutated(rng))


@seeded
@given(
    st.text() | st.lists(st.sampled_from([*ODDITIES, *'%^#!@"<>[](){}:,=\\\n ', "func.func", "a", "loc"])).map("".join)
)
def test_arbitrary_text(text):
    assert_read_or_refused(text)
