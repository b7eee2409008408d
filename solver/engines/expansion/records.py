"""The decision process as records of 32-bit numbers, for `routines/` to read."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from ..native.runtime import Memory, Program
from ..region.masks import mask_of, spaces_in
from .abstraction.conditions import unsuited
from .abstraction.mdp import FRESH, TAKEN, SetMdp, Stages, StepClass
from .bounds.lagrangian import Lagrangian, PartTable
from .bounds.tally import module, packed, weights

_MB = 1 << 20
MOST_BYTES = 1024 * _MB  # of a table's entries
# The same for every rulebook, so that one module serves them all. Only what is touched takes up memory.
_ARRAYS = {"KEY": _MB, "SPACES": _MB, "GROUPS": _MB, "GAMES": 64 * _MB, "INPUT": _MB, "OUTPUT": 4 * _MB}
_ARRAYS |= {
    "FRAMES": 256 * _MB,
    "KINDS": 16 * _MB,
    "CACHE": 16 * _MB,
    "RECORDS": 256 * _MB,
    "SLOTS": 512 * _MB,
    "ENTRIES": MOST_BYTES + 64 * _MB,
}
_START = 64  # so that no address is 0
_AT = dict(zip(_ARRAYS, accumulate(_ARRAYS.values(), initial=_START), strict=False))
_SPACE = "STATUS LAST WORD SHIFT GROUP STRIDE PRICES READERS READERS_END WAYS WAYS_END SPACE_SIZE"
_STEP = "TARGET FROM COST LISTED TOTAL RESULTS_END RESULTS"
_RESULT = "DOWN UP SPENT TO RESULT_SIZE"
_FIELDS = {name: 4 * place for record in (_SPACE, _STEP, _RESULT) for place, name in enumerate(record.split())}
_DEEPEST = 1500  # steps in one line of play, for each of which the search takes some of a small stack
_EXPORTS = ("tighten", "cell_at", "forget", "add_routes", "add_neighbours", "revalue", "unfold")


class Records:
    def __init__(self, mdp: SetMdp, lagrangian: Lagrangian) -> None:
        self._mdp = mdp
        self._data = bytearray()
        self._count = (mdp.start | mask_of(mdp.models)).bit_length()
        self._fields: dict[int, tuple[int, int]] = {}  # the first bit of each status in a key, and its width
        bits = 0
        for space in mdp.models:
            width = mdp.status(space, TAKEN).bit_length()
            bits += -bits % 64 if bits % 64 + width > 64 else 0
            self._fields[space], bits = (bits, width), bits + width
        self.words = bits // 64 + 1
        self.steps = {self._step(step): step for step in mdp.steps}  # by their addresses
        rows = [self._rows(table) for table in lagrangian.groups]
        spaces = self._spaces(lagrangian)
        self._arrays = {"SPACES": packed(spaces), "GROUPS": packed(rows), "RECORDS": bytes(self._data)}
        self._settings = {
            "spaces": self._count,
            "groups": len(rows),
            "levels": lagrangian.levels,
            "rates": len(lagrangian.rates),
            "room": mdp.pieces,
            "score": mdp.score(mdp.start) - lagrangian.least,
            "extra": sum(int(table.rows[table.first, 1]) for table in lagrangian.others),
            "cheapest": min((step.ways[0].cost for step in mdp.steps), default=mdp.pieces + 1),
        }
        depth = mdp.pieces + sum(len(model.ways) for model in mdp.models.values())
        frame = 256 + sum(16 + 8 * len(step.results) for step in mdp.steps)
        too_long = any(len(data) > _ARRAYS[name] for name, data in self._arrays.items())
        if too_long or depth > _DEEPEST or depth * frame > _ARRAYS["FRAMES"] or lagrangian.span >= 1 << 30:
            raise unsuited("its board or its score is too large")

    def started(self) -> tuple[Memory, Program]:
        memory = Memory(_START, _ARRAYS, {})
        constants = _AT | _FIELDS | {"WORDS": self.words, "OUTPUT_END": _AT["FRAMES"]}
        program = memory.instance(module("policies", _EXPORTS, **constants))
        for name, data in self._arrays.items():
            memory.write(_AT[name], data)
        for name, value in self._settings.items():
            program[name] = value
        return memory, program

    def key(self, taken: int, stages: Stages) -> bytes:
        statuses = [*stages, *((space, TAKEN) for space in spaces_in(taken & ~self._mdp.start))]
        packed = sum(self._mdp.status(space, stage) << self._fields[space][0] for space, stage in statuses)
        return packed.to_bytes(8 * self.words, "little")

    @staticmethod
    def space(number: int) -> int:
        return _AT["SPACES"] + _FIELDS["SPACE_SIZE"] * number

    @property
    def _end(self) -> int:
        return _AT["RECORDS"] + len(self._data)

    def _put(self, numbers: Iterable[int]) -> int:
        address = self._end
        self._data += packed(numbers)
        return address

    def _rows(self, table: PartTable) -> int:
        """Gives the address of the row that holds at the start."""
        address = self._end
        self._data += table.rows.astype("<i4").tobytes()
        return int(address + 4 * table.rows.shape[1] * table.first)

    def _step(self, step: StepClass) -> int:
        total, shares = weights([result.chance for result in step.results])
        end = self._end + _FIELDS["RESULTS"] + _FIELDS["RESULT_SIZE"] * len(shares)
        address = self._put([self.space(step.space), step.stage, step.ways[0].cost, 0, total, end])
        for share, result in zip(shares, step.results, strict=True):
            self._put([*share, result.spent, self._mdp.status(step.space, result.stage)])
        return address

    def _spaces(self, lagrangian: Lagrangian) -> list[int]:
        readers: dict[int, list[int]] = {space: [] for space in range(self._count)}
        for table in lagrangian.others:
            row = self._put([self._rows(table)])
            for space, offsets in table.offsets.items():
                readers[space] += [row, self._put(8 * offset for offset in offsets)]
        homes = {
            space: [
                _AT["GROUPS"] + 4 * number,
                4 * table.rows.shape[1] * offsets[1],
                self._put(self._least_spent(space)),
            ]
            for number, table in enumerate(lagrangian.groups)
            for space, offsets in table.offsets.items()
        }
        ways, numbers = self._ways(), []
        for space in range(self._count):
            if space in homes:
                word, shift = divmod(self._fields[space][0], 64)
                numbers += [FRESH, self._mdp.status(space, TAKEN), _AT["KEY"] + 8 * word, shift, *homes[space]]
            else:  # it is taken from the start, or never
                numbers += [0, -(not self._mdp.start >> space & 1), _AT["KEY"], 0, 0, 0, 0]
            numbers += [self._put(readers[space]), self._end, self._put(ways.get(space, ())), self._end]
        return numbers

    def _ways(self) -> Mapping[int, Sequence[int]]:
        """By the space that each starts from."""
        ways: dict[int, list[int]] = {}
        for address, step in self.steps.items():
            for way in step.ways:
                tested = list(spaces_in(way.held ^ 1 << way.origin | way.free))
                if not way.held >> self._count:
                    tests = [x for s in tested if s < self._count for x in (self.space(s), way.held >> s & 1)]
                    ways.setdefault(way.origin, []).extend([address, 8 + 4 * len(tests), *tests])
        return ways

    def _least_spent(self, space: int) -> list[int]:
        """On the way to each status."""
        ways = self._mdp.models[space].ways
        spent = [0] + [self._mdp.pieces + 1] * len(ways)
        for _ in ways:
            for stage, result in ((at, r) for at, each in enumerate(ways) for way in each for r in way.results):
                status = self._mdp.status(space, result.stage)
                spent[status] = min(spent[status], spent[stage] + result.spent)
        return spent
