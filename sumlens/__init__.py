"""Sumlens: what are these documents about?

`summarize` and the other views take documents or a collection's name; `index` fills a collection.
"""

from importlib import import_module
from typing import Any

from sumlens.errors import SumlensError
from sumlens.views import LISTINGS, VIEWS

_MODULES = {"index": "sumlens.api", "get_top_sumgrams": "sumlens.sumgram_api"}
__all__ = ["SumlensError"]
__all__ += [*VIEWS, *LISTINGS, "report", *_MODULES]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    # The functions are found on first use, so that `sumlens --help` imports no NumPy.
    # Editors and type checkers read `__init__.pyi` instead, which `make stub` writes.
    if name in VIEWS:
        function = import_module("sumlens.api").function_for(VIEWS[name])
    elif name in LISTINGS:
        function = import_module("sumlens.api").listing_for(LISTINGS[name])
    elif name == "report":
        function = import_module("sumlens.api").report_function()
    elif name in _MODULES:
        function = getattr(import_module(_MODULES[name]), name)
    else:
        raise AttributeError(f"module 'sumlens' has no attribute {name!r}")
    globals()[name] = function
    return function
