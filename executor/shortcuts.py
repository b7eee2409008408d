"""Every way in which the executor skips work. None may change a result, so tests switch each off, and force each on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shortcuts:
    trust_ranges: bool = True  # constants are folded, and nothing is checked that is sure to be in order
    trust_guards: bool = True  # nor what a test that has been passed makes sure
    most_unrolled: int = 400  # nodes, of a loop that is written out in Python
    most_inlined: int = 60  # nodes, of a define or a procedure that is written in place
    keep_from: float = 30  # operations, of a value or a collection that is worked out only once for a loop
    remember_from: float = 80  # operations, of a define whose values are remembered
    remember_gain: int = 6  # how many times dearer it has to be than the cells that it reads
    hoist_tests: bool = True  # a part of a `when` is tested as soon as its picks are made
    sift_from: float = 8  # values of a pick, whose tests on the picks alone are made only once
    supply_from: float = 8  # the same, that are taken from the collection or the value that a test names
    bitboards: bool = True  # a test of every run of spaces is made on one word, with a bit for each space
    most_in_range: int = 50_000  # cells, of a table that stands for a `within` with no path
    log_from: float = 24  # cells, of a native situation in which only those that a move assigns are packed again
    most_kept: int = 300_000  # rolls of an action, that are listed once for each set of weights
    merge_from: float = 17  # rolls, of which those that leave one trace are played as one
    merge_trial: float = 100  # situations, after which merging has to have paid its way
    skip_unread_dice: bool = True
    share_from: float = 100  # rolls, of a move whose results are shared by situations that it cannot tell apart
    prune_setups: bool = True  # a `require` is split up, and its sums are bounded, while choices are still open


in_use = Shortcuts()
