"""Tells the user why a command is waiting. Stdout belongs to the command's result."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout


def notice(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def exclusively(lock_file: Path, activity: str) -> AbstractContextManager[object]:
    """Hold a lock across processes, saying so if another holds it first."""
    lock = FileLock(lock_file, mode=0o600)
    try:
        return lock.acquire(timeout=1)
    except Timeout:
        notice(f"Waiting for another command that is {activity}.")
        return lock.acquire()
