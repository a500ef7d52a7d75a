"""The OpenSearch versions that the node can run, and the choice among them."""

import os

from sumlens.errors import Unavailable
from sumlens.node.folders import Folders

DEFAULT_VERSION = "3.5.0"
# OpenSearch 2 needs the security manager, which Java 24 removed.
JDK_VERSIONS = {"3.5.0": "25.0.2", "2.19.1": "21.0.10"}
VARIABLE = "SUMLENS_OPENSEARCH_VERSION"


def requested_version() -> str | None:
    version = os.environ.get(VARIABLE) or None
    if version and version not in JDK_VERSIONS:
        raise Unavailable(
            f"The local node cannot run OpenSearch {version!r}.",
            f"Set {VARIABLE} to {' or '.join(JDK_VERSIONS)}, or unset it.",
        )
    return version


def choose_version(folders: Folders) -> str:
    """The version to start. An upgrade cannot be undone, so data keeps its version by default."""
    requested = requested_version()
    if not folders.data_version.exists() or not folders.data.exists():
        return requested or DEFAULT_VERSION
    written = folders.data_version.read_text(errors="replace").strip()
    version = requested or (written if written in JDK_VERSIONS else DEFAULT_VERSION)
    try:
        too_old = _numbers(version) < _numbers(written)
    except ValueError:
        raise Unavailable(
            f"{folders.data_version} does not hold a version.",
            f"Write there the OpenSearch version that last ran, such as {DEFAULT_VERSION}.",
        ) from None
    if too_old:
        remedy = f"Unset {VARIABLE}" if written in JDK_VERSIONS else "Upgrade Sumlens"
        raise Unavailable(
            f"OpenSearch {version} cannot open {folders.data}, which {written} wrote.",
            f"{remedy}, or set SUMLENS_HOME to another folder.",
        )
    return version


def check_running_version(running: str) -> None:
    requested = requested_version()
    if requested and requested != running:
        raise Unavailable(
            f"The local node runs OpenSearch {running}, but {VARIABLE} asks for {requested}.",
            f"Run `sumlens node stop` first, or unset {VARIABLE}.",
        )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
