"""The `sets` section."""

from ....model.source import did_you_mean, mistake
from ....model.values import Domain, Kind, show
from ...common.fields import one_or_more
from ...common.tree import Pairs, Text, Tree
from ..names import Names, check_size


def read_set(name: str, key: Text, tree: Tree, names: Names) -> Domain:
    names.check_name(key.value, key.place)
    if isinstance(tree, Text) and tree.value not in names.sets and names.section_of(tree.value) == "sets":
        raise mistake(f"{tree.value} has to be declared before a set that copies it.", tree.place)
    if isinstance(tree, Pairs):
        from .set_members import read_members

        domain = names.listed(read_members(name, tree, names), tree.place, name)
    else:
        domain = names.domain(tree, name)
    for edit in names.draft.edits.get(name, ()):
        check_size([domain], f"To be changed, {name} would have", edit.tree.place)
        written = one_or_more(edit.tree, f"`{edit.verb}`")
        items = [Text(show(value), key.place, key.document) for value in domain]
        if edit.verb == "add":
            items += [each for item in written for each in _spelt_out(item, domain, names)]
        elif edit.verb == "drop":
            gone = {_member_to_drop(item, domain, names) for item in written}
            items = [item for item in items if item.value not in gone]
        else:
            raise mistake("A set has no cells to `change`.", edit.tree.place, "Use `add` and `drop`.")
        domain = names.listed(items, edit.tree.place, name)
    return domain


def _spelt_out(item: Text, domain: Domain, names: Names) -> list[Text]:
    span = names.span(item) if domain.kind is Kind.NUMBER else None
    if not span:
        return [item]
    check_size([Domain(span)], "This would add", item.place)
    return [Text(str(number), item.place, item.document) for number in span]


def _member_to_drop(item: Text, domain: Domain, names: Names) -> str:
    value = names.value(item, domain, "A member to drop")
    if value not in domain:
        raise mistake(f"{domain} has no {item.value} to drop.", item.place, did_you_mean(item.value, map(show, domain)))
    names.dropped.add(value)
    return show(value)
