"""Root's launch where mounting is forbidden, as in a container, with a shell in place of Java."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from sumlens.node import launcher

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not shutil.which("setpriv"), reason="needs root and setpriv"
)


def test_without_mounts_it_reaches_its_folder_and_says_which_right_it_kept(tmp_path):
    tmp_path.chmod(0o700)
    own = tmp_path / "own"
    own.mkdir()
    os.chown(own, *launcher.node_account())
    job = {
        "command": ["/bin/sh", "-c", 'id -u > "$0/own/user"; : > "$0/outside"', str(tmp_path)],
        "needed": [str(own)],
        "writable": [str(own)],
        "cwd": str(own),
        "environment": {"PATH": os.defpath},
    }
    as_in_a_container = ["setpriv", "--bounding-set=-sys_admin,-dac_read_search"]
    launched = subprocess.run(
        [*as_in_a_container, sys.executable, "-I", "-S", launcher.__file__],
        input=json.dumps(job).encode(),
        capture_output=True,
        check=True,
    )
    assert int((own / "user").read_text()) == launcher.node_account()[0]
    right = "read and write" if (tmp_path / "outside").exists() else "read"
    assert f"right to {right} any file" in json.loads(launched.stdout)["warning"]
