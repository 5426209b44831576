"""--verify-roundtrip passes on what custom form implies, and fails on what it loses."""

import pytest

import pyopt
from pyopt.pipeline.roundtrip import verify_roundtrip


def check(text, *dialects):
    def read(source):
        return pyopt.parse(source.text, dialects=dialects).op

    verify_roundtrip(pyopt.parse(text, dialects=dialects).op, read)


def test_implied_terminators_pass_and_a_format_that_drops_attributes_fails():
    lossy = pyopt.Dialect("lossy")
    lossy.op("op", " here")
    check("func.func @f() { affine.for %i = 0 to 4 { lossy.op here } return }", lossy)
    with pytest.raises(pyopt.DiagnosticError, match="the custom form of this IR reads back differently"):
        check('"lossy.op"() {kept = 1} : () -> ()', lossy)
