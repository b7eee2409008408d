"""The cap on a command's memory: counted estimates, so that runs repeat, and the real size as a backstop."""

import gc
import os
import re
import sys
from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path, PurePosixPath
from weakref import WeakKeyDictionary, WeakSet

from .source import mistake

Size = int | str | None  # bytes, or text such as "2GB", or the default
MB = 2**20
CODE = 100 * MB  # the interpreter, the libraries and a usual rulebook
_USUAL_MACHINE = 8192 * MB  # where the system does not say
_SHARE = 2 / 3  # of what the others leave, so that one vast list does not crowd out every small one
_SIZE = re.compile(r"([0-9]{0,20}\.?[0-9]{1,20}) *([KMGT])(I?B)?")


def as_bytes(size: Size) -> int:
    if size is None:
        return default_memory()
    if isinstance(size, str) and (found := _SIZE.fullmatch(size.strip().upper())):
        number = int(Fraction(found[1]) * 1024 ** " KMGT".index(found[2]))
    else:
        number = int(size) if isinstance(size, int | float) and 1 <= size < 2**128 else 0
    if not number:
        raise mistake(f"--memory takes a size above 0 with its unit, such as 500MB or 2GB, and {size} is not that.")
    return number


def show_size(size: int) -> str:
    unit, name = (1024 * MB, "GB") if size >= 10 * 1024 * MB else (MB, "MB") if size >= MB else (1024, "KB")
    return f"{round(size / unit):,} {name}"


@cache
def default_memory(root: Path = Path("/")) -> int:
    """Three quarters of what the machine has, or of what a control group around this process allows."""
    sizes, groups = list[int](), [PurePosixPath()]
    with suppress(AttributeError, ValueError, OSError):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        for path in re.findall(r"^[0-9]+:(?:memory)?:/(.*)", (root / "proc/self/cgroup").read_text(), re.MULTILINE):
            groups += [PurePosixPath(path), *PurePosixPath(path).parents]
    for folder, name in (("", "memory.max"), ("memory", "memory.limit_in_bytes")):
        for group in groups:
            with suppress(ValueError, OSError):
                sizes.append(int((root / "sys/fs/cgroup" / folder / group / name).read_text()))
    return min((size for size in sizes if size > 0), default=_USUAL_MACHINE) * 3 // 4


def resident(process: int | None = None) -> int:
    """The real size of this process or another; 0 where the system does not say."""
    with suppress(OSError), open(f"/proc/{process or 'self'}/statm", "rb") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    if sys.platform == "darwin" and process is None:
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


class Ledger:
    """The estimated size of each thing that grows, for as long as it lives."""

    def __init__(self) -> None:
        self._held: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self._full: WeakSet[object] = WeakSet()

    def room(self, memory: int, owner: object = None) -> int:
        others = sum(size for each, size in self._held.items() if each is not owner)
        return max(0, int((max(memory - CODE, memory // 4) - others) * _SHARE))

    def admits(self, memory: int, owner: object, size: int) -> bool:
        """A refusal is final."""
        if size <= self._held.get(owner, 0) + memory // 4096:
            return owner not in self._full
        if owner not in self._full and size > self.room(memory, owner):
            gc.collect()  # so that the answer does not hang on when garbage was last collected
            if size > self.room(memory, owner):
                self._full.add(owner)
        self._held[owner] = size
        return owner not in self._full


class Backstop:
    """Watches the real size of a command. What a calling program held beforehand does not count."""

    def __init__(self, memory: int) -> None:
        self.memory = memory
        self.partner: int | None = None  # the id of the command's other process
        self.is_hit = False
        self.callers = max(0, resident() - CODE)

    def size(self) -> int:
        return resident() - self.callers + (resident(self.partner) if self.partner else 0)

    def look(self) -> bool:
        self.is_hit = self.is_hit or self.size() > max(self.memory, 2 * CODE)
        return self.is_hit
