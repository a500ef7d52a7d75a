"""Sumlens: what are these documents about?

`summarize` and the other views take documents or a collection's name; `index` fills a collection.
"""

from typing import Any

from sumlens.errors import SumlensError

__all__ = ["SumlensError"]


def __getattr__(name: str) -> Any:
    # The functions are found on first use, so that `sumlens --help` imports no NumPy.
    from sumlens.methods import METHODS

    views = {registration.command: registration for registration in METHODS}
    if name not in views and name != "index":
        raise AttributeError(f"module 'sumlens' has no attribute {name!r}")
    from sumlens import api

    function = api.function_for(views[name]) if name in views else getattr(api, name)
    globals()[name] = function
    return function
