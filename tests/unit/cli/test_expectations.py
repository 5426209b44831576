"""--verify-diagnostics must fail for each way in which a diagnostic can differ from what is expected."""

import pytest

from pyopt.cli.expectations import Expectations
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, Note
from pyopt.ir.locations import Location, Source


def failures(text, only_expected=False):
    """Of the error "rank 12 (high)" at OP, with a note at DEF if the text has that."""
    source = Source("in.mlir", text)
    notes = (Note(Location(source, text.index("DEF")), "defined here"),) if "DEF" in text else ()
    expectations = Expectations(source, 0, len(text), only_expected)
    expectations.report(Diagnostic("error", Location(source, text.index("OP")), "rank 12 (high)", notes))
    return [failure.message for failure in expectations.failures()]


@pytest.mark.parametrize(
    "text",
    [
        "OP // expected-error {{12 (h}}",
        "// expected-error@+2 {{rank}}\n\nOP",
        "OP\n// expected-error @-1 {{rank}}",
        "// expected-error @below {{rank}}\n// expected-note @below {{here}}\nOP DEF",
        "OP DEF\n// expected-note @above {{here}}\n// expected-error @above {{rank}}",
        "OP // expected-error-re {{rank {{[0-9]{2}}} (high)}}",
    ],
)
def test_met(text):
    assert failures(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "OP // expected-error {{rank 13}}",
        "OP // expected-warning {{rank}}",
        "OP\n// expected-error {{rank}}",
        "// expected-error @below {{rank}}\n\nOP",
        "OP // expected-error {{rank {{.*}}}}",
        "OP // expected-error-re {{rank {{[a-z]+}}}}",
    ],
)
def test_both_unexpected_and_unmet(text):
    unexpected, unmet = failures(text)
    assert unexpected == "unexpected error: rank 12 (high)"
    assert unmet.endswith("was not produced")


def test_notes_must_be_expected_too():
    assert failures("DEF\nOP // expected-error {{rank}}") == ["unexpected note: defined here"]


def test_one_diagnostic_meets_one_expectation():
    text = "// expected-error @below {{rank}}\n// expected-error @below {{high}}\nOP"
    assert failures(text) == ['expected error "high" was not produced']


def test_only_expected_forgives_surprises_but_not_absences():
    assert failures("OP // expected-remark {{x}}", only_expected=True) == ['expected remark "x" was not produced']


def test_a_bad_regular_expression_is_located():
    with pytest.raises(DiagnosticError, match=r"in\.mlir:1:7: error: the regular expression"):
        failures("OP // expected-error-re {{a {{(}} b}}")
