import re

import pytest
from helpers import ROOT

# In the order that data moves. Modules that serve every stage come first.
STAGES = [
    "arrays borrow catalog colors errors fonts options progress settings",
    "picture",
    "target",
    "trace samplers dmol",
    "diagnostics samples signature report",
    "animation render",
    "encode budget files",
]


def imported_by(name):
    """The package's top-level modules that a module or subpackage imports."""
    package = ROOT / "mcmc_anim"
    files, dots = (
        ([*(package / name).glob("*.py")], "..")
        if (package / name).is_dir()
        else ([package / f"{name}.py"], ".")
    )
    text = "".join(file.read_text("utf-8") for file in files)
    return set(re.findall(rf"from {re.escape(dots)}(?: import )?(\w+)", text))


@pytest.mark.parametrize("stage", range(len(STAGES)))
def test_no_stage_imports_a_later_one(stage):
    allowed = set(" ".join(STAGES[: stage + 1]).split())
    for name in STAGES[stage].split():
        assert imported_by(name) <= allowed, name


def test_encoders_know_only_the_frame_contract():
    assert "animation" in imported_by("encode")
    assert "render" not in imported_by("encode")
