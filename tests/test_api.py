"""What editors, type checkers and `help` are told of the Python functions."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest
from news import NEWS

import sumlens
from sumlens.views import VIEWS


def test_the_stub_is_up_to_date():
    script = Path(__file__).parents[1] / "tools" / "write_stub.py"
    check = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert (check.returncode, check.stderr) == (0, "")


def test_a_signature_shows_the_options_and_the_result():
    signature = inspect.signature(sumlens.summarize)
    count = signature.parameters["top_sumgram_count"]
    assert (count.annotation, count.default) == (int, 10)
    assert isinstance(sumlens.summarize(NEWS), signature.return_annotation)
    assert "from_" in signature.parameters
    assert "text_field" in inspect.signature(sumlens.index).parameters


@pytest.mark.parametrize("view", VIEWS)
def test_every_default_in_a_signature_may_be_passed(view):
    function = getattr(sumlens, view)
    parameters = inspect.signature(function).parameters
    given = {name: NEWS for name in ("documents", "other_documents") if name in parameters}
    if view == "breakdown":
        given["by"] = "month"
    defaults = {name: each.default for name, each in parameters.items()}
    assert function(**defaults | given).params == function(**given).params
