"""Time and peak memory of a whole `ruleproof check` on TripleA files of 540 and 5,400 territories."""

import tempfile
from pathlib import Path

from measuring import RULEPROOF, measure, print_heading, print_row

PLAYERS = [f"Player{number}" for number in range(10)]
WIDTH = 27


def attachment(kind, name, holder, holder_type, **options):
    inner = "".join(f'  <option name="{key}" value="{value}"/>\n' for key, value in options.items())
    head = f'name="{name}" attachTo="{holder}" javaClass="games.{kind}Attachment" type="{holder_type}"'
    return f"<attachment {head}>\n{inner}</attachment>"


def game(size):
    """A sound map of hexagons. Each territory has an owner, units, a condition and a trigger."""
    lands = [f"Land {number}" for number in range(size)]
    owners = [PLAYERS[number % len(PLAYERS)] for number in range(size)]
    borders = [(n, n + step) for n in range(size) for step in (1, WIDTH, WIDTH + 1) if n + step < size]
    lines = ["<game><map>", *(f'<territory name="{land}"/>' for land in lands)]
    lines += [f'<connection t1="{lands[start]}" t2="{lands[end]}"/>' for start, end in borders]
    lines += ['</map><resourceList><resource name="PUs"/></resourceList><unitList><unit name="foot"/></unitList>']
    lines += ["<playerList>", *(f'<player name="{player}"/>' for player in PLAYERS), "</playerList><attachmentList>"]
    for number, (land, owner) in enumerate(zip(lands, owners, strict=True)):
        held = "2:" + ":".join(lands[(number + step) % size] for step in range(5))
        lines += [
            attachment("Territory", "territoryAttachment", land, "territory", production=2, unitProduction=1),
            attachment("Rules", f"holds{number}", owner, "player", directOwnershipTerritories=held, rounds="1-9"),
            attachment("Trigger", f"pays{number}", owner, "player", conditions=f"holds{number}", resource="PUs"),
        ]
    lines += ["</attachmentList><initialize>"]
    for land, owner in zip(lands, owners, strict=True):
        lines += [f'<territoryOwner territory="{land}" owner="{owner}"/>']
        lines += [f'<unitPlacement unitType="foot" territory="{land}" quantity="1" owner="{owner}"/>'] * 3
    lines += [
        f'<resourceGiven player="{each}" resource="PUs" quantity="{2 * owners.count(each)}"/>' for each in PLAYERS
    ]
    return "\n".join([*lines, "</initialize></game>"]), len(borders)


def main():
    print_heading("A large TripleA file", "territories", "file", "time", "peak memory")
    for size in (540, 5400):
        text, borders = game(size)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "game.xml")
            path.write_text(text)
            answer, seconds, megabytes = measure(RULEPROOF, "check", path, "--json")
        assert (answer["board"], answer["findings"]) == ({"spaces": size, "borders": borders}, []), answer
        print_row(size, f"{len(text) / 1e6:.1f} MB", f"{seconds:.2f} s", f"{megabytes} MB")


if __name__ == "__main__":
    main()
