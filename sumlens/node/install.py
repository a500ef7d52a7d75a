"""Installs OpenSearch and a JDK from conda-forge into the cache folder."""

import asyncio
import os
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sumlens.errors import Unavailable
from sumlens.home import cache
from sumlens.node.notices import exclusively, notice
from sumlens.node.releases import JDK_VERSIONS

# OpenSearch loads every module it finds. Changing this set needs a new REVISION.
MODULES = {"analysis-common", "lang-painless", "mapper-extras", "reindex", "transport-netty4"}
REVISION = 1
# None of the caller's variables: Java and OpenSearch read many, and others hold secrets.
JAVA_ENVIRONMENT = {
    "PATH": os.defpath,
    "LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
    "MALLOC_ARENA_MAX": "4",
}


class Install:
    def __init__(self, version: str, prefix: Path) -> None:
        self.version, self.prefix = version, prefix
        self.java = prefix / "lib/jvm/bin/java"
        self.opensearch = prefix / "libexec/opensearch"
        self.receipt = prefix / "complete"  # written last, so an install without it was interrupted

    def is_complete(self) -> bool:
        return self.receipt.exists() and self.java.exists()


def ensure_installed(version: str) -> Install:
    name = f"opensearch-{version}-jdk-{JDK_VERSIONS[version]}-r{REVISION}"
    install = Install(version, cache() / name)
    if install.is_complete():
        return install
    cache().mkdir(parents=True, exist_ok=True)
    with exclusively(cache() / "install.lock", "installing OpenSearch"):
        if not install.is_complete():
            notice(f"Installing OpenSearch {version} and Java in {cache()} (once, up to 350 MB).")
            if install.prefix.exists():
                shutil.rmtree(install.prefix)
            _download(install)
            _prepare(install)
            install.receipt.touch()
    return install


def _download(install: Install) -> None:
    # In a thread, because the caller's may already run an event loop, as in a notebook.
    pool = ThreadPoolExecutor(1)
    try:
        pool.submit(asyncio.run, _solve_and_link(install)).result()
    except Exception as error:  # rattler's errors share no base class
        raise Unavailable(
            f"OpenSearch {install.version} could not be installed from conda-forge: {error}",
            "Check the network and the free disk space and try again, "
            "or set SUMLENS_OPENSEARCH_URL to an existing cluster.",
        ) from error
    finally:
        pool.shutdown(wait=False)


async def _solve_and_link(install: Install) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"opensearch =={install.version}", f"openjdk =={JDK_VERSIONS[install.version]}"],
        gateway=rattler.Gateway(cache_dir=cache() / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        install.prefix,
        cache_dir=cache() / "packages",
        execute_link_scripts=False,
        show_progress=sys.stderr.isatty(),
    )


def _prepare(install: Install) -> None:
    for module in (install.opensearch / "modules").iterdir():
        if module.name not in MODULES:
            shutil.rmtree(module)
    (install.opensearch / "plugins").mkdir(exist_ok=True)
    make_readable(install.prefix)


def make_readable(folder: Path) -> None:
    """Root runs the node as another user, who must read these programs whatever the umask was."""
    for path in [folder, *folder.rglob("*")]:
        mode = path.lstat().st_mode
        if not stat.S_ISLNK(mode):
            path.chmod(0o755 if mode & stat.S_IXUSR else 0o644)
