"""The abstract state of interval analysis: what is certain of locals and cells at one point, in any situation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from ...model import expressions as e
from ...model.values import Domain, Value
from ...model.variables import Variable
from . import ranges


@dataclass(frozen=True)
class Location:
    """A local, or a cell whose key is made of constants and other terms."""

    name: str | Variable
    index: tuple["Location | Value", ...] = ()

    def mentions(self, test: Callable[[str | Variable], bool]) -> bool:
        return test(self.name) or any(isinstance(part, Location) and part.mentions(test) for part in self.index)


def location_of(node: e.Expr) -> Location | None:
    if isinstance(node, e.Local):
        return Location(node.name)
    if not isinstance(node, e.Read):
        return None
    index = [part.value if isinstance(part, e.Const) else location_of(part) for part in node.index]
    known = tuple(part for part in index if part is not None)
    return Location(node.variable, known) if len(known) == len(index) else None


def within(among: Domain | None, domain: Domain) -> bool:
    """Unlike `ranges.fits`, takes true and 1 for the same value."""
    span = ranges.bounds(among)
    return ranges.fits(among, domain) or (span is not None and ranges.fits(ranges.between(*span), _as_numbers(domain)))


def _as_numbers(domain: Domain) -> Domain:
    return ranges.between(0, 1) if domain.size == 2 and ranges.bounds(domain) == (0, 1) else domain


@dataclass(frozen=True)
class Knowledge:
    """None stands for any value. A cell that is not listed lies in its domain, unless its variable is `astray`."""

    locations: Mapping[Location, Domain | None] = field(default_factory=dict)
    spilled: frozenset[Variable] = frozenset()  # some cell of these, which no term names, may be out of range

    @property
    def astray(self) -> frozenset[Variable]:
        """The variables that may be out of range."""
        return self.spilled | _out_of_range(self.locations)

    def of(self, location: Location) -> Domain | None:
        if location in self.locations or isinstance(location.name, str):
            return self.locations.get(location)
        return self.any_cell(location.name)

    def any_cell(self, variable: Variable) -> Domain | None:
        return None if variable in self.astray else variable.domain

    def having(self, location: Location, among: Domain | None) -> "Knowledge":
        return replace(self, locations={**self.locations, location: among})

    def forgetting(self, test: Callable[[str | Variable], bool]) -> "Knowledge":
        lost = {location: among for location, among in self.locations.items() if location.mentions(test)}
        kept = {location: among for location, among in self.locations.items() if location not in lost}
        return Knowledge(kept, self.spilled | _out_of_range(lost))

    def binding(self, names: Mapping[str, Domain | None]) -> "Knowledge":
        rest = self.forgetting(names.__contains__)
        return replace(rest, locations={**rest.locations, **{Location(name): among for name, among in names.items()}})

    @property
    def locals(self) -> dict[str, Domain | None]:
        return {location.name: among for location, among in self.locations.items() if isinstance(location.name, str)}

    def without_locals(self) -> "Knowledge":
        return self.forgetting(lambda name: isinstance(name, str))

    def assigning(self, target: e.Read, among: Domain | None) -> "Knowledge":
        variable, location = target.variable, location_of(target)
        others = replace(self, locations={each: known for each, known in self.locations.items() if each != location})
        after = others.forgetting(lambda name: name is variable)
        if location is None or any(
            isinstance(part, Location) and part.mentions(lambda n: n is variable) for part in location.index
        ):
            fits = within(among, variable.domain) and variable not in self.astray
            return after if fits else replace(after, spilled=after.spilled | {variable})
        spilled = after.spilled if variable.keys else after.spilled - {variable}
        return Knowledge({**after.locations, location: among}, spilled)

    def either(self, other: "Knowledge") -> "Knowledge":
        pairs = {location: (self.of(location), other.of(location)) for location in (*self.locations, *other.locations)}
        locations = {
            location: one if one == two else ranges.either([one, two]) for location, (one, two) in pairs.items()
        }
        return Knowledge(locations, self.spilled | other.spilled)


def _out_of_range(locations: Mapping[Location, Domain | None]) -> frozenset[Variable]:
    return frozenset(
        location.name
        for location, among in locations.items()
        if isinstance(location.name, Variable) and not within(among, location.name.domain)
    )
