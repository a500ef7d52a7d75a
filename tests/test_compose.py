"""The compose stack exposes nothing, and agrees with the code and the package."""

import re
import tomllib
from pathlib import Path

import yaml

from sumlens.home import cache, home
from sumlens.node.releases import DEFAULT_VERSION

ROOT = Path(__file__).parent.parent
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
OPENSEARCH, SUMLENS = COMPOSE["services"]["opensearch"], COMPOSE["services"]["sumlens"]


def last_instruction(name):
    return re.findall(rf"^{name} (.+)$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[-1]


def test_only_the_service_is_published_and_only_on_loopback():
    published = {name: service.get("ports") for name, service in COMPOSE["services"].items()}
    assert published == {"opensearch": None, "sumlens": ["127.0.0.1:8080:8080"]}
    assert all(COMPOSE["networks"][name]["internal"] for name in OPENSEARCH["networks"])


def test_there_is_no_default_secret():
    names = [*OPENSEARCH["environment"], *SUMLENS["environment"]]
    assert [name for name in names if re.search("password|token|secret", name, re.I)] == []


def test_opensearch_matches_the_local_node():
    assert OPENSEARCH["image"] == f"opensearchproject/opensearch:{DEFAULT_VERSION}"


def test_the_home_and_the_locks_are_on_a_volume(monkeypatch):
    for variable in ("SUMLENS_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("HOME", re.search(r"\bHOME=(\S+)", last_instruction("ENV"))[1])
    ((volume, mounted),) = (entry.split(":") for entry in SUMLENS["volumes"])
    assert volume in COMPOSE["volumes"]
    assert [path for path in (home(), cache()) if not path.is_relative_to(mounted)] == []


def test_the_image_has_every_extra_for_users():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    installed = re.search(r"/source\[(.+)]", (ROOT / "Dockerfile").read_text())[1].split(",")
    assert set(installed) == project["optional-dependencies"].keys() - {"bench", "dev", "pandas"}


def test_the_image_gets_what_the_packages_links_lead_to():
    allowed = re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    linked = {path.resolve().name for path in (ROOT / "sumlens").iterdir() if path.is_symlink()}
    assert linked | {"sumlens"} <= set(allowed)
