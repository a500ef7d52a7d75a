"""Write `sumlens/__init__.pyi`, which tells editors and type checkers the functions' keywords.

With --check, it changes nothing and fails if the file is out of date.
"""

import inspect
import subprocess
import sys
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import sumlens
from sumlens.views import LISTINGS, VIEWS

STUB = Path(__file__).parents[1] / "sumlens" / "__init__.pyi"
HEAD = """# Written by `make stub` from the views' options. Do not edit it.
from sumlens.errors import SumlensError as SumlensError
from sumlens.sumgram_api import get_top_sumgrams as get_top_sumgrams
"""


def spelled(annotation: Any, imports: set[str]) -> str:
    """The same in every version of Python, which `repr` is not. Its names go into `imports`."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if annotation in (NoneType, ...):
        return "None" if annotation is NoneType else "..."
    if origin in (Union, UnionType):
        return " | ".join(spelled(part, imports) for part in parts)
    if origin:
        inner = (repr(part) if origin is Literal else spelled(part, imports) for part in parts)
        return f"{spelled(origin, imports)}[{', '.join(inner)}]"
    if annotation.__module__ != "builtins":
        imports.add(f"from {annotation.__module__} import {annotation.__name__}")
    return str(annotation.__name__)


def definition(name: str, imports: set[str]) -> str:
    function = getattr(sumlens, name)
    signature = inspect.signature(function)
    parameters: list[str] = []
    for each in signature.parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(p.startswith("*") for p in parameters):
            parameters.append("*")
        star = "*" * (each.kind is each.VAR_POSITIONAL)
        default = "" if each.default is each.empty else f" = {each.default!r}"
        parameters.append(f"{star}{each.name}: {spelled(each.annotation, imports)}{default}")
    result = spelled(signature.return_annotation, imports)
    purpose = function.__doc__.partition("\n")[0]
    return f'def {name}({", ".join(parameters)}) -> {result}:\n    """{purpose}"""\n'


def stub() -> str:
    imports: set[str] = set()
    definitions = [definition(name, imports) for name in ("index", *VIEWS, *LISTINGS, "report")]
    text = HEAD + "\n".join([*sorted(imports), "", *definitions])
    for step in (["check", "--select=I", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *step, "--quiet", f"--stdin-filename={STUB}"]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8", cwd=STUB.parents[1])
    return text


if __name__ == "__main__":
    if "--check" not in sys.argv:
        STUB.write_text(stub(), "utf-8")
    elif STUB.read_text("utf-8") != stub():
        sys.exit("sumlens/__init__.pyi is out of date. Run `make stub`.")
