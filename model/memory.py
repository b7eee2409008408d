"""How much memory a command may use."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

MB = 2**20
_USUAL_MACHINE = 8192 * MB  # where the system does not say


@cache
def default_memory() -> int:
    """Half of what the machine has, or of what its container allows."""
    sizes = []
    with suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(ValueError, OSError):
            sizes.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(sizes, default=_USUAL_MACHINE) // 2
