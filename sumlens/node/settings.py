"""The node's configuration files and its Java command line."""

import hashlib
import json
import os
import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import psutil
from urllib3 import make_headers

from sumlens.errors import Unavailable
from sumlens.home import write_private
from sumlens.node import plugin
from sumlens.node.folders import Folders
from sumlens.node.install import Install
from sumlens.node.state import USER

NODE_NAME = "sumlens"
MIN_HEAP_MB = 256
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def heap_megabytes() -> int:
    """SUMLENS_NODE_HEAP, or a quarter of memory within 512 MB to 2 GB; the rest caches files."""
    chosen = os.environ.get("SUMLENS_NODE_HEAP")
    if not chosen:
        return max(512, min(2048, _memory_bytes() // 4 >> 20))
    size = re.fullmatch(r"([0-9]{1,7})([mg])b?", chosen.strip().lower())
    megabytes = int(size[1]) * (1024 if size[2] == "g" else 1) if size else 0
    if megabytes < MIN_HEAP_MB:
        raise Unavailable(
            f"SUMLENS_NODE_HEAP is {chosen!r}, which is not a size of {MIN_HEAP_MB}m or more.",
            "Set it to a size such as 768m or 4g, or unset it.",
        )
    return megabytes


def _memory_bytes() -> int:
    limits = [psutil.virtual_memory().total]
    for name in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text()))
    return min(limits)


def write_config(folders: Folders, last_port: int) -> None:
    settings = {
        "cluster.name": "sumlens",
        "node.name": NODE_NAME,
        "discovery.type": "single-node",
        "path.data": [str(folders.data)],  # a string would be split at its commas
        "path.logs": str(folders.logs),
        "network.host": "127.0.0.1",
        # OpenSearch binds the first free port of a range, so there is no gap after a check.
        "http.port": f"{last_port}-{min(last_port + 99, 65535)}" if last_port else "0",
        "transport.port": "0",
        # Without its lock, the node ends before it listens.
        "plugin.mandatory": [plugin.NAME],
        "node.portsfile": True,
        # No origin is allowed: a browser that has been given the secret would add it to any web
        # page's bodiless POST, such as _close.
        "http.cors.enabled": True,
        # Compressing costs more than it saves on loopback.
        "http.compression": False,
        "action.auto_create_index": False,
        "action.destructive_requires_name": True,
        # The default percentages refuse writes on a large disk with tens of gigabytes free.
        "cluster.routing.allocation.disk.watermark.low": "1gb",
        "cluster.routing.allocation.disk.watermark.high": "512mb",
        "cluster.routing.allocation.disk.watermark.flood_stage": "256mb",
        "indices.memory.index_buffer_size": "25%",
        # Real heap use includes garbage, which the parallel collector leaves until the heap fills.
        "indices.breaker.total.use_real_memory": False,
    }
    # JSON is YAML, and quotes any path.
    write_private(folders.config / "opensearch.yml", json.dumps(settings, indent=2))
    for name in ("jvm.options", "log4j2.properties"):
        write_private(folders.config / name, files("sumlens.node").joinpath(name).read_text())


def write_secret(folders: Folders, secret: str) -> None:
    """The node gets only a hash, so that none of its files or settings can show the secret."""
    header = make_headers(basic_auth=f"{USER}:{secret}")["authorization"]
    digest = hashlib.sha256(header.encode()).hexdigest()
    write_private(folders.config / "lock.sha256", digest)
    write_private(folders.netrc, f"machine 127.0.0.1 login {USER} password {secret}\n")


def java_command(
    install: Install, opensearch_home: Path, folders: Folders, heap: int, marker: str
) -> list[str]:
    if install.version.startswith("2."):
        for_version = ["-Djava.security.manager=allow", "-Djava.locale.providers=SPI,COMPAT"]
    else:
        for_version = [
            f"-javaagent:{install.opensearch}/agent/opensearch-agent.jar",
            "-Djava.locale.providers=SPI,CLDR",
            "-XX:+UseCompactObjectHeaders",
        ]
    return [
        str(install.java),
        marker,
        f"@{folders.config}/jvm.options",
        *for_version,
        f"-Xms{heap}m",
        f"-Xmx{heap}m",
        f"-XX:MaxDirectMemorySize={heap // 2}m",
        f"-Djava.io.tmpdir={folders.temp}",
        f"-Dopensearch.path.home={opensearch_home}",
        f"-Dopensearch.path.conf={folders.config}",
        "-cp",
        f"{install.opensearch}/lib/*",
        "org.opensearch.bootstrap.OpenSearch",
    ]
