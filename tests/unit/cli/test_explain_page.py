"""What docs/explain.md shows is what pyopt prints."""

import re

from tests.support.command import ROOT, pyopt


def test_the_transcripts(tmp_path):
    page = (ROOT / "docs" / "explain.md").read_text("utf-8")
    (tmp_path / "shift.mlir").write_text(re.search(r"```mlir\n(.*?)```", page, re.DOTALL)[1])
    transcripts = re.findall(r"```console\n\$ pyopt (.*?)\n(.*?)```", page, re.DOTALL)
    assert transcripts
    for arguments, shown in transcripts:
        assert pyopt(*arguments.split(), cwd=tmp_path).stderr.decode() == shown
