"""Sumlens: what are these documents about?

`summarize` and the other views take documents or a collection's name; `index` fills a collection.
"""

from importlib import import_module
from typing import Any

from sumlens.errors import SumlensError

__all__ = ["SumlensError"]

_MODULES = {"index": "sumlens.api", "get_top_sumgrams": "sumlens.sumgram_api"}


def __getattr__(name: str) -> Any:
    # The functions are found on first use, so that `sumlens --help` imports no NumPy.
    from sumlens.views import VIEWS

    if name in VIEWS:
        function = import_module("sumlens.api").function_for(VIEWS[name])
    elif name in _MODULES:
        function = getattr(import_module(_MODULES[name]), name)
    else:
        raise AttributeError(f"module 'sumlens' has no attribute {name!r}")
    globals()[name] = function
    return function
