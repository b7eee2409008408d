"""Lists as a rulebook's sets, tables and lists, with a claim for each thing that their sheets should agree on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..common.yaml_writer import OneLine
from ..lists import headings as h
from ..lists.agreement import is_subject, matched, shared_facts
from ..lists.columns import Column
from ..lists.listing import Listing
from ..lists.references import Link
from ..lists.uses import cases_of, games, has_stock, withdrawals
from ..sheets.in_one_cell import items_in
from ..sheets.names import fold
from .domains import Domains, Guess, has_meant_blanks
from .entries import Entry, Sketch, identifier


@dataclass
class Written:
    """How the rulebook holds one list: as a set with a table for each column, or else as rows."""

    source: dict[str, object]
    sets: dict[Column, Entry] = field(default_factory=dict)
    tables: dict[Column, Entry] = field(default_factory=dict)
    rows: Entry | None = None
    fields: dict[Column, str] = field(default_factory=dict)
    guesses: dict[Column, Guess] = field(default_factory=dict)


class Lists:
    def __init__(self, sketch: Sketch, domains: Domains, links: Sequence[Link]) -> None:
        self._sketch, self._domains = sketch, domains
        self._links = [link for link in links if link.user.is_list]
        self._written: dict[Listing, Written] = {}

    def add_all(self, sources: dict[Listing, dict[str, object]], spaces: dict[str, Guess]) -> None:
        """`spaces` holds the domain of each board that the rulebook has, by its label."""
        for listing, source in sources.items():
            if any(cell.text for cell in listing.grid.header):
                self._written[listing] = Written(source)
            else:
                self._sketch.left_out.append(f"{source['file']} is left out: give it a header.")
        self._links = [link for link in self._links if link.user in self._written]
        users = {link.user for link in self._links if is_subject(link)}
        for listing in sorted(self._written, key=users.__contains__):
            own = self._written[listing]
            for column in listing.columns:
                if guess := self._guess(listing, column, spaces):
                    own.guesses[column] = guess
            if listing not in users and self._is_plain(listing):
                self._add_tables(listing, own)
            else:
                self._add_rows(listing, own)
            if left := [
                c.heading
                for c in listing.columns
                if c.filled and c not in (*own.sets, *own.tables, *own.fields) and not h.REMARK.search(c.words)
            ]:
                self._sketch.left_out.append(f"Not read from {listing.name}: {', '.join(left)}.")
        for listing, own in self._written.items():
            self._claim_size(listing, own)
            self._claim_flips(listing, own)
        for link in self._links:
            self._claim_facts(link)
        for game in games(self._links):
            self._claim_stock(game)
        for listing, own in self._written.items():
            self._suggest_stacking(listing, own)

    def _set(self, listing: Listing, column: Column) -> Entry:
        own = self._written[listing]
        if column not in own.sets:
            is_vague = column.words in ("name", "title", "id", "number", "no", "#", "")
            wishes = [listing.name.removesuffix("s")] * is_vague + [column.heading, f"{listing.name} {column.heading}"]
            name = self._sketch.fresh(*wishes, capital=True)
            value: object = OneLine(
                own.source | ({} if fold(name) == fold(column.heading) else {"column": column.heading})
            )
            if listing.is_grouped or not column.head.text:  # a set would take the headings for members
                value = list({fold(text): text for text in column.counts}.values())
            own.sets[column] = self._sketch.add("sets", name, value)
        return own.sets[column]

    def _guess(self, listing: Listing, column: Column, spaces: dict[str, Guess]) -> Guess | None:
        if not column.head.text:
            return None
        link = next((each for each in self._links if each.column is column), None)
        is_several = link is not None and any(each != [(text, 1)] for text, each in link.mentions.items())
        if link and is_several and not _reads_alike(link):
            return None
        slips = {each.subjects[0] for each in listing.findings if each.code == "unknown-name"}
        if link and not all(
            link.target_of(name) or name in slips for each in link.mentions.values() for name, _ in each
        ):
            return None  # words besides the names, such as Reserve
        if link and len(link.targets) == 1 and (is_several or not has_meant_blanks(listing, column)):
            target, more = link.targets[0], dict[str, object]({"several": "true"} if is_several else {})
            names = (name for each in link.mentions.values() for name, _ in each)
            if target.listing in self._written and target.listing and target.column:
                entry = self._set(target.listing, target.column)
                return Guess(entry.name, entry, more, is_clean=slips.isdisjoint(names))
            if target.label in spaces:
                return replace(spaces[target.label], more=more, is_clean=slips.isdisjoint(names))
        if is_several:
            return None
        if (
            column in (listing.title, listing.id, *listing.key[-1:])
            and not link
            and not has_meant_blanks(listing, column)
        ):
            entry = self._set(listing, column)
            return Guess(entry.name, entry)
        return self._domains.guess(listing, column)

    def _is_plain(self, listing: Listing) -> bool:
        """Whether tables can hold it. A list is more forgiving of bad cells and repeats."""
        guesses = self._written[listing].guesses
        is_sound = all(each.is_clean for each in guesses.values()) and not listing.repeats and not listing.grid.spoilt
        is_keyed = len(listing.key) == 1 and listing.key[0].distinct == listing.size and listing.key[0] in guesses
        return is_sound and is_keyed and not listing.is_grouped

    def _add_tables(self, listing: Listing, own: Written) -> None:
        key = listing.key[0]
        keys = own.guesses[key]
        for column, guess in own.guesses.items():
            if column is not key:
                name = self._sketch.fresh(column.heading, f"{listing.name} {column.heading}")
                fields = own.source | ({} if fold(name) == fold(column.heading) else {"column": column.heading})
                fields |= {} if fold(keys.type) == fold(key.heading) else {"keys": [key.heading]}
                fields |= {} if guess.holds_numbers else {"type": guess.type}
                entry = self._sketch.add(
                    "tables", name, OneLine(fields | guess.more), keys.entry, guess.entry, keys=f"[{keys.type}]"
                )
                own.tables[column] = entry

    def _add_rows(self, listing: Listing, own: Written) -> None:
        columns = OneLine()
        for column, guess in own.guesses.items():
            if (name := identifier(column.heading)) not in columns:
                more = guess.more | ({} if fold(name) == fold(column.heading) else {"column": column.heading})
                columns[name], own.fields[column] = {"type": guess.type, **more} if more else guess.type, name
        if columns:
            fields = own.source | ({"grouped": "true"} if listing.is_grouped else {}) | {"columns": columns}
            if listing.key and not listing.places and all(each in own.fields for each in listing.key):
                fields["unique"] = [own.fields[each] for each in listing.key]
            needs = [each.entry for each in own.guesses.values()]
            comment = "The ranges are those of the cells. Narrow them to what the rules allow." * any(
                g.holds_numbers for g in own.guesses.values()
            )
            own.rows = self._sketch.add(
                "lists", self._sketch.fresh(listing.name, f"{listing.name} rows"), fields, *needs, comment=comment
            )

    def _cells(self, listing: Listing, *columns: Column) -> tuple[str, str, list[str], list[Entry | None]] | None:
        """A variable, what it runs over, the cells of these columns, and what declares them."""
        own = self._written[listing]
        if own.rows and all(each in own.fields for each in columns):
            row = self._sketch.variable("m")
            return row, own.rows.name, [f"{row}.{own.fields[each]}" for each in columns], [own.rows]
        if own.tables and all(each in own.tables for each in columns):
            key, tables = self._sketch.variable("c"), [own.tables[each] for each in columns]
            return key, own.guesses[listing.key[0]].type, [f"{each.name}[{key}]" for each in tables], [*tables]
        return None

    def _claim_size(self, listing: Listing, own: Written) -> None:
        if (
            listing.copies
            and own.guesses.get(listing.copies, Guess("", is_clean=False)).is_clean
            and (found := self._cells(listing, listing.copies))
        ):
            variable, over, [cell], needs = found
            fields = {"max": f"sum({cell} for {variable} in {over})", "expect": sum(listing.counts)}
            self._sketch.claim(
                f"{listing.name} size",
                fields,
                *needs,
                comment="`expect` is today's sum: put in the number that the box should hold.",
            )

    def _claim_flips(self, listing: Listing, own: Written) -> None:
        for full, reduced in zip(listing.columns, listing.columns[1:], strict=False):
            if h.REDUCED.search(reduced.words) and (found := self._cells(listing, reduced, full)):
                variable, over, (low, high), needs = found
                pairs = [
                    (reduced.numbers.get(one), full.numbers.get(other))
                    for one, other in zip(reduced.texts, full.texts, strict=True)
                ]
                if (
                    sum(one is not None and other is not None and one <= other for one, other in pairs) * 4
                    >= len(pairs) * 3
                ):
                    fields = {"for": OneLine({variable: over}), "always": f"{low} <= {high}"}
                    self._sketch.claim(f"{reduced.heading} is no stronger", fields, *needs)

    def _claim_facts(self, link: Link) -> None:
        user, target = self._written[link.user], link.targets[0]
        other = target.listing
        if not (is_subject(link) and user.rows and other and target.column and self._names(link)):
            return
        if "several" in user.guesses[link.column].more:
            return
        row, theirs = self._sketch.variable("r"), self._written[other]
        name = f"{row}.{user.fields[link.column]}"
        for mine, rival, _ in shared_facts(link.user, other, matched(link, target), link.column, target.column):
            if mine not in user.fields or mine.filled < link.user.size:
                continue
            cell = f"{row}.{user.fields[mine]}"
            if rival in theirs.tables and other.key == [target.column]:
                test, needs = f"{theirs.tables[rival].name}[{name}] == {cell}", [theirs.tables[rival]]
                for column, table in theirs.tables.items() if mine.holds_numbers else ():
                    if h.REDUCED.search(column.words) and column is not rival:
                        test, needs = f"{test} or {table.name}[{name}] == {cell}", [*needs, table]
            elif theirs.rows and (found := self._cells(other, target.column, rival)):
                variable, over, (key, value), _ = found
                test, needs = f"any({key} == {name} and {value} == {cell} for {variable} in {over})", [theirs.rows]
            else:
                continue
            guard = f"not defined({name}) or " * (not user.guesses[link.column].is_clean)
            fields = {"for": OneLine({row: user.rows.name}), "always": guard + test}
            self._sketch.claim(f"{link.user.name} {mine.heading} agrees", fields, user.rows, *needs)

    def _names(self, link: Link) -> Entry | None:
        """The set that the column is read as, if it is the one that it refers to."""
        target, guess = link.targets[0], self._written[link.user].guesses.get(link.column)
        own = self._written.get(target.listing) if target.listing else None
        entry = own.sets.get(target.column) if own and target.column else None
        return entry if guess and guess.entry is entry and link.column in self._written[link.user].fields else None

    def _claim_stock(self, game: Sequence[Link]) -> None:
        target = game[0].targets[0]
        links = [link for link in game if link.targets[0] is target and self._names(link)]
        other, names = target.listing, self._names(game[0])
        if not (other and names and target.column and has_stock(target, game[0].user)):
            return
        member, row, theirs = self._sketch.variable("c"), self._sketch.variable("r"), self._written[other]
        over, sums, needs = {member: names.name}, [], list[Entry | None]([names])
        for link in links:
            user = self._written[link.user]
            assert user.rows
            cell = f"{row}.{user.fields[link.column]}"
            is_several, item = "several" in user.guesses[link.column].more, self._sketch.variable("u")
            tests = [
                f"defined({cell}) for {item} in {cell} if {item} == {member}"
                if is_several
                else f"defined({cell}) and {cell} == {member}"
            ]
            for column, texts in withdrawals(link.user):
                if column not in user.fields:
                    return
                tests += (f'{row}.{user.fields[column]} != "{text}"' for text in texts)
            for case in (each for each in cases_of(link.user) if each in user.fields):
                over[variable := self._sketch.variable(f"{user.fields[case]} here")] = user.guesses[case].type
                tests.append(f"{row}.{user.fields[case]} == {variable}")
            each = (
                f"{row}.{user.fields[link.user.copies]}"
                if link.user.copies in user.fields and link.user.copies
                else "1"
            )
            sums.append(f"sum({each} for {row} in {user.rows.name} if {' and '.join(tests)})")
            needs.append(user.rows)
        if other.copies in theirs.tables and other.copies and other.key == [target.column]:
            stock = f"{theirs.tables[other.copies].name}[{member}]"
            needs.append(theirs.tables[other.copies])
        elif theirs.rows and (found := self._cells(other, *filter(None, (target.column, other.copies)))):
            variable, rows, (key, *count), _ = found
            stock = f"sum({''.join(count) or 1} for {variable} in {rows} if {key} == {member})"
            needs.append(theirs.rows)
        elif other.copies is None:
            stock = "1"
        else:
            return
        fields = {"for": OneLine(over), "always": f"{' + '.join(sums)} <= {stock}"}
        entry = self._sketch.claim(f"enough for {game[0].user.name}", fields, *needs)
        is_counted = any(each.code == "overused" for link in links for each in link.user.findings)
        if other.copies is None and not is_counted and game[0].column.distinct < game[0].column.filled:
            entry.is_off, entry.comment = True, f"If each row of {other.name} is one piece, take off the #."

    def _suggest_stacking(self, listing: Listing, own: Written) -> None:
        for column in listing.places if own.rows else ():
            if own.rows and (guess := own.guesses.get(column)) and guess.entry and column in own.fields:
                space, row = self._sketch.variable("s"), self._sketch.variable("r")
                cell = f"{row}.{own.fields[column]}"
                test = f"sum(1 for {row} in {own.rows.name} if defined({cell}) and {cell} == {space}) <= 2"
                fields = {"for": OneLine({space: guess.type}), "always": test}
                comment = "No sheet gives a stacking limit. If the rules have one, put it in and take off the #."
                self._sketch.claim(f"{listing.name} stacking", fields, own.rows, comment=comment).is_off = True
                return


def _reads_alike(link: Link) -> bool:
    """Whether a rulebook's `several` finds the same names in each cell."""
    return all(
        Counter(items_in(text, lambda name: link.target_of(name) is not None))
        == Counter(name for name, count in each for _ in range(min(count, 1000)))
        for text, each in link.mentions.items()
    )
