"""Builds NodeLock.java, the plugin that locks the node, with the installed JDK."""

import hashlib
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path

from sumlens.errors import Unavailable
from sumlens.home import cache
from sumlens.node.install import JAVA_ENVIRONMENT, Install, make_readable
from sumlens.node.notices import exclusively

NAME = "sumlens-lock"


def locked_home(install: Install) -> Path:
    """An OpenSearch home that holds the plugin, and links to the install for the rest.

    The install's own home stays as it is, because nodes of other releases may run from it.
    """
    source = _source(install.version)
    home = install.prefix / f"locked-{hashlib.sha256(source.encode()).hexdigest()[:12]}"
    with exclusively(cache() / "install.lock", "installing OpenSearch"):
        if not home.exists():
            draft = home.with_suffix(".part")
            shutil.rmtree(draft, ignore_errors=True)
            _build(install, source, draft / "plugins" / NAME)
            stock = ".." / install.opensearch.relative_to(install.prefix)
            for name in ("bin", "lib", "modules"):
                (draft / name).symlink_to(stock / name)
            make_readable(draft)
            draft.rename(home)
    return home


def _source(version: str) -> str:
    source = files("sumlens.node").joinpath("NodeLock.java").read_text("utf-8")
    if version.startswith("2."):  # OpenSearch 3 moved this package
        return source.replace("org.opensearch.transport.client.", "org.opensearch.client.")
    return source


def _build(install: Install, source: str, plugin: Path) -> None:
    build = plugin / "build"
    build.mkdir(parents=True)
    (build / "NodeLock.java").write_text(source, "utf-8")
    libraries = f"{install.opensearch}/lib/*"
    _run(install, build, "javac", "-proc:none", "-cp", libraries, "-d", ".", "NodeLock.java")
    _run(install, build, "jar", "--create", "--file", "../lock.jar", "sumlens")
    shutil.rmtree(build)
    (plugin / "plugin-descriptor.properties").write_text(
        f"name={NAME}\ndescription=Locks the local node\nversion=1\nclassname=sumlens.NodeLock\n"
        f"java.version=21\nopensearch.version={install.version}\n"
    )


def _run(install: Install, folder: Path, tool: str, *arguments: str) -> None:
    done = subprocess.run(
        [install.java.with_name(tool), *arguments],
        cwd=folder,
        env=JAVA_ENVIRONMENT,
        capture_output=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise Unavailable(
            f"The local node's lock could not be built: {(done.stderr or done.stdout)[:400]}",
            f"Delete {install.prefix} and try again.",
        )
