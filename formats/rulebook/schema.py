"""A JSON Schema of the format, for completion in editors. It knows the keys; only `check` knows what they mean."""

from collections.abc import Mapping

from ...model.findings import CODES

Schema = dict[str, object]
_SCALAR: Schema = {"type": ["string", "number", "boolean"]}  # an editor types what ruleproof keeps as text
_SOME: Schema = {"type": ["string", "number", "boolean", "array"]}
_MAP: Schema = {"type": "object"}
_DOMAIN: Schema = {**_SOME, "examples": ["bool", "0..9", "d6"]}
_FLAG: Schema = {"type": "boolean"}
Keys = Mapping[str, tuple[Schema, str]]


def _keys(keys: Keys, *required: str) -> Schema:
    properties = {name: {**shape, "description": text} for name, (shape, text) in keys.items()}
    needed: Schema = {"required": list(required)} if required else {}
    return {"type": "object", "properties": properties, "additionalProperties": False, **needed}


def _each(shape: Schema) -> Schema:
    return {"type": "object", "additionalProperties": shape}


def _either(*shapes: Schema) -> Schema:
    return {"anyOf": list(shapes)}


_WORDS: Keys = {"text": (_SCALAR, "The rule in your own words."), "cite": (_SCALAR, "Where the rules' text has it.")}
_WHEN: Keys = {"when": (_SCALAR, "The condition under which it applies.")}
_FOR: Keys = {"for": (_each(_DOMAIN), "It applies for each value of these names.")}
_DO: Keys = {"do": (_SOME, "Assignments, if, for, move and calls of procedures.")}
_EDITS: Keys = {
    "add": ({}, "Members, rows or borders to append to those of the base."),
    "drop": ({}, "Members, rows or borders to take out."),
    "change": ({}, "Rows that replace those of the base."),
}
_FILE: Keys = {
    "file": (_SOME, "A CSV, TSV, XLSX, ODS, Markdown or map file in this folder tree."),
    "sheet": (_SCALAR, "Which sheet of a workbook."),
}
_PART: Keys = {"column": (_SCALAR, "The column that holds the values."), "where": (_MAP, "Keeps some rows only.")}
_ALIASES: Keys = {"aliases": (_MAP, "Other spellings that the file uses.")}
_DRAW: Keys = {
    "draw": (_SCALAR, "How many to draw, without replacement."),
    "from": (_DOMAIN, "The faces, cards or pile."),
}
_POOL = _keys({"dice": (_SCALAR, "How many dice are thrown."), "from": (_DOMAIN, "The faces of each.")}, "dice", "from")
_HANDFUL = _keys(
    {"some": (_SCALAR, "How many: a number, a range or `any`."), "from": (_DOMAIN, "A pile or other collection.")},
    "some",
    "from",
)
_ROLL = _either(_DOMAIN, _POOL, _keys({**_DRAW, "weight": (_SCALAR, "How likely each face is.")}, "from"))
_PHRASES = _either(_SCALAR, _each(_SCALAR))
_TELLING: Keys = {
    "told": (
        _PHRASES,
        "How the move is told, as in `attack {target}`; or `phrase: condition` for each of several ways.",
    ),
    "results": (_PHRASES, "Names for what comes of it, as `name: condition`. The first that holds is used."),
}
_MOVE: Keys = {
    **_WORDS,
    **_TELLING,
    **_WHEN,
    **_DO,
    "by": (_SCALAR, "Who decides."),
    "roll": (_each(_ROLL), "What is rolled."),
}

_WAYS = _either(_FLAG, _SOME)
_TABLE: Keys = {
    "rows": ({"type": ["object", "string", "array"]}, "The values, nested by key; or on a grid, rows of letters."),
    "type": (_DOMAIN, "What the cells can be."),
    "default": (_SCALAR, "The value of every cell that is not given."),
    "symmetric": (_FLAG, "Read a two-key table both ways."),
    "row_sum": (_SCALAR, "What each row has to add up to."),
    "column_sum": (_SCALAR, "What each column has to add up to."),
    "never_falls": (_WAYS, "No value is less than the one above it (`down`), or to its left (`across`)."),
    "never_rises": (_WAYS, "No value is more than the one above it (`down`), or to its left (`across`)."),
    "several": (_FLAG, "Each cell holds any number of values of its `type`."),
    "none": (_SOME, "The file's marks that say that there is no value, on purpose."),
    "keys": (_SOME, "The file's columns that hold the keys."),
    "pattern": (_SOME, "The shape of a compound cell."),
    "means": (_MAP, "What the marks of a file or a drawing stand for."),
    **_FILE,
    **_PART,
    **_ALIASES,
    **_EDITS,
}
_BOARD: Keys = {
    "spaces": (_DOMAIN, "The set of spaces."),
    "borders": ({"type": "array"}, "Pairs of spaces, each read both ways."),
    "neighbours": (_MAP, "A list for each space."),
    "grid": ({"enum": ["square", "hex"]}, "A grid, which declares the spaces and their borders."),
    "columns": (_SCALAR, "How wide the grid is."),
    "rows": (_SCALAR, "How high the grid is."),
    "without": (_SOME, "Spaces that the grid leaves out."),
    "diagonals": (_FLAG, "Squares border at their corners too."),
    "lower": ({"enum": ["even", "odd"]}, "Which columns of hexes sit half a hex lower."),
    **_FILE,
    **_ALIASES,
    **_EDITS,
}
_COLUMN: Keys = {
    "type": (_DOMAIN, "What its cells can be."),
    "default": (_SCALAR, "What an empty cell stands for."),
    "column": (_SCALAR, "Its header, if that is not its name."),
    **{key: _TABLE[key] for key in ("pattern", "means", "several")},
}
_LIST: Keys = {
    "columns": (_each(_either(_DOMAIN, _keys(_COLUMN, "type"))), "The columns to read, and what each can hold."),
    "grouped": (_FLAG, "Headings stand between the rows, or a cell stands for its whole group."),
    "unique": (_SOME, "Columns that no two rows may share."),
    "where": _PART["where"],
    **_FILE,
    **_ALIASES,
}
_READING: Keys = {
    "options": (_DOMAIN, "The ways to read it. The first is the default."),
    "text": (_SCALAR, "What is unclear."),
    "missing": (_FLAG, "The text gives no value at all."),
}
_CHOICE: Keys = {"type": (_DOMAIN, "Its values."), "default": (_SCALAR, "Its value where a position leaves it out.")}
_STATE: Keys = {"type": (_DOMAIN, "Its values."), "start": (_SCALAR, "An expression, or a table with the same keys.")}
_PILE: Keys = {
    "pile": (_DOMAIN, "The cards that it can hold."),
    "start": ({}, "A table of counts, or a collection. Without it the pile is empty."),
    "ordered": (_FLAG, "It has a top."),
}
_HIDDEN: Keys = {
    "seen_by": (_SOME, "The side that sees it, or a collection of sides. [] is nobody."),
    "unless": (_SCALAR, "While this holds, everybody sees it."),
    **_WORDS,
}
_OUTCOME: Keys = {
    "type": (_DOMAIN, "Its values."),
    "default": (_SCALAR, "Its value where no rule sets it."),
    "when": (_SCALAR, "No value is owed elsewhere."),
    **_WORDS,
}
_RULE: Keys = {
    "require": (_SCALAR, "A condition that the choices have to meet."),
    "set": (_each(_SCALAR), "Outcomes, and the values that this rule gives them."),
    "overrides": (_SOME, "The rules that this one beats."),
    **_WORDS,
    **_WHEN,
    **_FOR,
}
_EXPANSION: Keys = {
    "taken": (_SCALAR, "The state that says which spaces are taken."),
    "pieces": (_SCALAR, "The state that holds the pieces that are left."),
    "stop": (_SCALAR, "The state that says that the expansion is over."),
    "cost": (_SCALAR, "The pieces that a step uses up."),
    **_MOVE,
}
_ORDER: Keys = {
    "for": (_each(_DOMAIN), "A name for each side that gives the order."),
    "pick": (_each(_either(_DOMAIN, _HANDFUL)), "What each side chooses. Afterwards it is state, keyed by the side."),
    "do": (_SOME, "What happens once all have chosen."),
    "told": ({}, "A side's order in the game's own words."),
    **_WORDS,
    **_WHEN,
}
_CLAIM: Keys = {
    "always": (_SCALAR, "Does it hold in every situation?"),
    "never": (_SCALAR, "Does it hold in none?"),
    "possible": (_SCALAR, "Does it hold in some?"),
    "max": (_SCALAR, "Its highest value."),
    "min": (_SCALAR, "Its lowest value."),
    "values": (_SOME, "Every value that it takes. It may be a tuple."),
    "count": (_SCALAR, "In how many situations it holds."),
    "odds": (_SCALAR, "Its chance when play ends, under best play."),
    "mean": (_SCALAR, "Its mean when play ends, under best play."),
    "for": (_each(_DOMAIN), "Ask it for each case of these names, and list those that offend."),
    "given": (_SCALAR, "Keeps only the situations that meet this."),
    "over": (_SOME, "Count the distinct values of these."),
    "at": ({"enum": ["end"]}, "Keeps only ended play."),
    "player": (_SCALAR, "Who wants the odds or the mean high."),
    "tolerance": (_SCALAR, "For odds or a mean: proved bounds no further apart than this are an answer."),
    "in": (_SCALAR, "The scene to answer it in."),
    "expect": (_SOME, "The answer that you expect."),
    **_WORDS,
}
_KNOWN: Keys = {
    "code": ({"enum": list(CODES)}, "The finding's code."),
    "reason": (_SCALAR, "Why you accept it."),
    "rules": (_SOME, "Only findings on these rules."),
    "subjects": (_SOME, "Only findings on these names."),
}
_PATH: Keys = {
    **_WORDS,
    "when": (_SCALAR, "Whether the border from `origin` to `target` can be crossed. It can, unless this is given."),
    "cost": (_SCALAR, "What that costs: 0 or more, and 1 unless this is given."),
}
_SECTIONS: Keys = {
    "format": ({"enum": [1, "1"]}, "The version of the format."),
    "title": (_SCALAR, "A line of text."),
    "extends": (_SOME, "The rulebooks or variants that this one builds on."),
    "remove": (_SOME, "Entries of the base to drop, such as rules.3.1."),
    "only": (_each(_SOME), "For each section that is named, the only entries of the base to keep."),
    **_EDITS,
    "parameters": (_each(_SCALAR), "Whole numbers that an overlay or --set can change."),
    "sets": (_each(_either(_DOMAIN, _keys({**_FILE, **_PART, **_EDITS}))), "The things in the game."),
    "tables": (_each(_keys(_TABLE)), "Printed values: name[Key, ...]."),
    "lists": (_each(_keys(_LIST, "file", "columns")), "Sheets whose rows need no key, such as a set-up."),
    "board": (_keys(_BOARD), "Spaces and their borders."),
    "readings": (_each(_keys(_READING, "options")), "Places where the text can be read in several ways."),
    "choices": (_each(_either(_DOMAIN, _keys(_CHOICE, "type"))), "What is decided before play."),
    "dice": (_each(_either(_DOMAIN, _POOL, _keys(_DRAW, "draw", "from"))), "What is rolled or drawn before play."),
    "state": (
        _each(_either(_SCALAR, _keys(_STATE, "type", "start"), _keys(_PILE, "pile"))),
        "What play changes: domain = start.",
    ),
    "hidden": (_each(_keys(_HIDDEN)), "State and dice that not every side sees: name[key, ...]."),
    "define": (_each(_SOME), "Your own words for expressions."),
    "paths": (_each(_keys(_PATH)), "Which borders can be crossed, from `origin` to `target`, and at what cost."),
    "procedures": (_each(_SOME), "Statements that a `do` can call."),
    "outcomes": (_each(_either(_DOMAIN, _keys(_OUTCOME, "type"))), "Values that rules set."),
    "rules": (_each(_keys(_RULE)), "Each requires something of the choices, or sets an outcome."),
    "actions": (
        _each(
            _keys(
                {
                    **_MOVE,
                    "pick": (_each(_either(_DOMAIN, _HANDFUL)), "What is chosen, each from a domain or a collection."),
                    "secret": (_SOME, "Picks that only the mover knows, and rolls that nobody sees."),
                },
                "do",
            )
        ),
        "The moves.",
    ),
    "orders": (_each(_keys(_ORDER, "for", "pick")), "Moves that all sides choose in secret, and make at once."),
    "expansions": (_each(_keys(_EXPANSION, "taken", "pieces", "stop")), "Moves that spread over the board."),
    "triggers": (_each(_keys({**_WORDS, **_WHEN, **_FOR, **_DO}, "when", "do")), "What happens by itself."),
    "end": (_SCALAR, "The condition that ends play."),
    "claims": (_each(_keys(_CLAIM)), "What you believe, or want to know."),
    "known": (_each(_keys(_KNOWN, "code", "reason")), "Findings that you accept."),
    "scenes": (_each({"$ref": "#"}), "Overlays of this rulebook, in which claims can be answered."),
}

SECTION_NAMES = tuple(_SECTIONS)


def schema() -> Schema:
    """The JSON Schema of a rulebook."""
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A ruleproof rulebook", **_keys(_SECTIONS)}
