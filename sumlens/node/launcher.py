"""A script that starts the JVM detached, without root's powers, and prints its pid.

It is a process of its own because it changes its user and its view of the file system, and so that
the node is no child of the command. It imports only the standard library.

OpenSearch refuses to run as root, so root runs it as a user who may be unable to enter a folder
above the node's files, such as /root. Those folders keep their permissions. Instead the node gets
a private mount namespace in which each is replaced by an empty one that leads only to its files.
Where mounting is forbidden, as in most containers, it keeps one capability that lets it pass, and
Landlock, if the kernel has it, confines its writes to its own folders.
"""

import ctypes
import json
import os
import resource
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# Of a range that Linux distributions give to no account. Other programs run as `nobody`, and could
# read the data.
NODE_ID = 65500

CLONE_NEWNS = 0x20000
MS_BIND, MS_REC, MS_SLAVE = 0x1000, 0x4000, 0x80000
PR_SET_SECUREBITS, PR_SET_NO_NEW_PRIVS, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE = 28, 38, 47, 2
SECBIT_NO_SETUID_FIXUP = 4
CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 1, 2
CAPABILITY_VERSION = 0x20080522
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446
# Landlock's rights to write a file; to remove, make and move entries; and to truncate.
WRITE_FILE, CHANGE_ENTRIES, TRUNCATE = 0x2, 0x3FF0, 0x4000


def node_account() -> tuple[int, int]:
    """The user and group that the JVM runs as."""
    return (NODE_ID, NODE_ID) if os.geteuid() == 0 else (os.geteuid(), os.getegid())


def leave_root(needed: list[Path], writable: list[str]) -> str | None:
    """Become the node's account, able to reach `needed`. Return a warning if a power was kept."""
    barriers = {folder: barrier for folder in needed if (barrier := _first_barrier(folder))}
    if sys.platform == "linux":
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
    if barriers:
        closed = " and ".join(sorted({str(barrier) for barrier in barriers.values()}))
        fix = "Run as an ordinary user, or move SUMLENS_HOME and XDG_CACHE_HOME out of there."
        if sys.platform != "linux":
            sys.exit(f"The node runs as user {NODE_ID}, who cannot enter {closed}. {fix}")
        try:
            _mount_past(barriers)
        except OSError:
            may_write = _keep_capability() == CAP_DAC_OVERRIDE
            confined = _confine_writes(writable)
            right = "read and write" if may_write and not confined else "read"
            return f"To enter {closed}, the node keeps root's right to {right} any file. {fix}"
    _switch_user()
    return None


def _first_barrier(folder: Path) -> Path | None:
    return next((up for up in reversed(folder.parents) if not up.stat().st_mode & 0o001), None)


def _switch_user() -> None:
    user, group = node_account()
    os.setgroups([])
    os.setgid(group)
    os.setuid(user)


def _mount_past(barriers: dict[Path, Path]) -> None:
    _libc("unshare", CLONE_NEWNS)
    # Without this the mounts below would spread to the rest of the system.
    _mount("none", Path("/"), MS_REC | MS_SLAVE)
    handles = {folder: os.open(folder, os.O_RDONLY) for folder in barriers}
    for barrier in set(barriers.values()):
        _mount("tmpfs", barrier, 0, b"tmpfs", b"mode=755,size=64k")
    os.umask(0o022)
    for folder, handle in handles.items():
        folder.mkdir(parents=True, exist_ok=True)
        _mount(f"/proc/self/fd/{handle}", folder, MS_BIND | MS_REC)


def _keep_capability() -> int:
    """Switch user, keeping and returning the weakest capability that passes a closed folder."""
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    sets = (ctypes.c_uint32 * 6)()  # effective, permitted, inheritable; then their high halves
    _libc("capget", header, sets)
    can_search = sets[1] >> CAP_DAC_READ_SEARCH & 1
    capability = CAP_DAC_READ_SEARCH if can_search else CAP_DAC_OVERRIDE
    # Keeps it through setuid, and makes access(2), which Java relies on, honour it.
    _prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP)
    _switch_user()
    _libc("capset", header, (ctypes.c_uint32 * 6)(*[1 << capability] * 3))
    _prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability)
    return capability


def _confine_writes(writable: list[str]) -> bool:
    """Forbid writing outside these folders. Return whether the kernel could."""
    try:
        abi = _syscall(LANDLOCK_CREATE_RULESET, None, 0, 1)
    except OSError:
        return False
    if abi < 2:  # the first version forbids every move between folders
        return False
    rights = WRITE_FILE | CHANGE_ENTRIES | (TRUNCATE if abi >= 3 else 0)
    ruleset = _syscall(LANDLOCK_CREATE_RULESET, struct.pack("=Q", rights), 8, 0)
    for path, allowed in {**dict.fromkeys(writable, rights), os.devnull: WRITE_FILE}.items():
        rule = struct.pack("=Qi", allowed, os.open(path, os.O_RDONLY))
        _syscall(LANDLOCK_ADD_RULE, ruleset, 1, rule, 0)
    _syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0)
    return True


def _syscall(*arguments: int | bytes | None) -> int:
    return _libc("syscall", *(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))


def _mount(
    source: str, target: Path, flags: int, kind: bytes | None = None, options: bytes | None = None
) -> None:
    _libc("mount", source.encode(), bytes(target), kind, ctypes.c_ulong(flags), options)


def _prctl(option: int, first: int, second: int = 0) -> None:
    _libc("prctl", option, *map(ctypes.c_ulong, (first, second, 0, 0)))


def _libc(function: str, *arguments: object) -> int:
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}: {os.strerror(code)}")
    return result


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536)), hard))


def main() -> None:
    job = json.load(sys.stdin)
    _allow_many_files()
    needed = [Path(name) for name in job["needed"]]
    warning = leave_root(needed, job["writable"]) if os.geteuid() == 0 else None
    node = subprocess.Popen(
        job["command"],
        cwd=job["cwd"],
        env=job["environment"],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        start_new_session=True,
        umask=0o077,
    )
    print(json.dumps({"pid": node.pid, "warning": warning}), flush=True)
    os._exit(0)  # Popen would warn of the child that is left running on purpose


if __name__ == "__main__":
    main()
