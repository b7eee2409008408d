"""Numbers, ranges and dice as designers type them, and what spreadsheets make of them."""

import re
import unicodedata
from fractions import Fraction
from itertools import product

from ...model.source import RulebookError, mistake
from ...model.values import Domain, Number, tidy
from .cells import MOST_CELLS, UNSAVED, Cell

_DASHES = "‐‑‒–—―−"
DASHES = str.maketrans(dict.fromkeys(_DASHES, "-"))
PERCENTILE = Domain(range(1, 101))
_DAY_NUMBERS = range(36526, 55154)  # the years 2000 to 2050, as a spreadsheet counts days
_AS_TEXT = "Format the column as text, and type it again."
_DIGIT = re.compile(r"\d")
_RAISED = re.compile(r"[⁰¹²³⁴-⁹₀-₉]|(?<=\d)[①-⑳]")  # a footnote or a power, which would turn 3² into 32
_N = r"([+-]?\d{1,18})"
_BETWEEN = re.compile(rf"{_N} ?(?:-{{1,2}}?|\.\.\.?|to|~) ?{_N}")
_FROM = re.compile(rf"{_N} ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up|greater))|(?:≥|>=) ?{_N}")
_UP_TO = re.compile(rf"{_N} ?(?:-|(?:or|and|&) (?:less|lower|below|under|fewer))|(?:≤|<=|up to) ?{_N}")
_BEYOND = re.compile(rf"([<>]) ?{_N}")
_DECIMAL = re.compile(r"[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})(e[+-]?\d{1,2})?")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ] ?{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,2}}"
    r"|(?:\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4})(?:[ t][\d:]+)?"
)
_TIME = re.compile(r"\d{1,2}:\d\d:\d\d(?: [ap]m)?|0\d:\d\d|\d{1,2}:0\d")
_ERROR = re.compile(r"#(?:n/a|[a-z/0]+[!?])|err:\d+")
_ROLL = re.compile(r"\b(rolls?|rolled|die|dice|dr)\b", re.IGNORECASE)
_DIE = re.compile(
    r"(?<![a-z\d])(\d{0,2})(?:d|w(?=(?:[468]|1[02]|20|100)\b))(\d{1,4}|%)(?: ?([+-]) ?(\d{1,4})(?![d\d]))?(?![a-z\d])"
)
_MIXED = re.compile(r"(?<![a-z\d])\d{0,2}d\d{1,3}(?: ?\+ ?\d{0,2}d\d{1,3}){1,9}(?![a-z\d]| ?[-+] ?\d)")


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub("^", text)).translate(DASHES)
    return text.lower()


def is_dash(text: str) -> bool:
    return bool(text) and not text.strip(f"-{_DASHES}")


def number_in(cell: Cell) -> Number | None:
    """The number in a cell, unless it holds none or can be read as two different ones."""
    if cell.text.isdecimal() and len(cell.text) <= 40:
        return int(cell.text)
    if not _DIGIT.search(cell.text):
        return None
    text = re.sub(r"^([+-]) ", r"\1", _plain(cell.text))
    if re.fullmatch(r"[+-]?\d{1,3}([ ']\d{3})+([.,]\d+)?", text):
        text = re.sub("[ ']", "", text)
    if _two_readings(cell):
        return None
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3}){2,}", text) or (cell.origin.decimal_comma and "," in text):
        text = text.replace(".", "").replace(",", ".")
    return tidy(Fraction(text)) if _DECIMAL.fullmatch(text) else None


def _two_readings(cell: Cell) -> bool:
    found = re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", _plain(cell.text))
    return found is not None and not cell.origin.typed and (found[1] == "." or cell.origin.decimal_comma)


def spans_in(cell: Cell, domain: Domain) -> list[range] | None:
    """The runs of numbers that a row's key names. An open end stops where the domain does."""
    text = _plain(cell.text)
    if (text[:1].isalpha() and not text.startswith("up to")) or mangled(cell):
        return None
    parts = (
        [text]
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text)
        else re.split(r" ?[,;&] ?(?=[^a-z ])| (?:or|and) (?=\d)", text)
    )
    spans = [span for part in parts if (span := _span(cell.saying(part), domain)) is not None]
    return spans if len(spans) == len(parts) else None


def closed_spans(cell: Cell) -> list[range]:
    """What a cell names, with an open end left at its one number."""
    if cell.text.isdecimal() and len(cell.text) < 10 and int(cell.text):
        return [range(int(cell.text), int(cell.text) + 1)]
    usual, wide, wider = (spans_in(cell, each) or [] for each in (PERCENTILE, _around(10**19), _around(10**20)))
    closed = []
    for run, one, other in zip(usual, wide, wider, strict=False):
        fixed = one.start if one.stop != other.stop else one.stop - 1
        closed.append(run if one == other else range(fixed, fixed + 1))
    return [run for run in closed if run.stop - run.start <= MOST_CELLS]


def _around(size: int) -> Domain:
    return Domain(range(-size, size))


def _span(cell: Cell, domain: Domain) -> range | None:
    text = cell.text
    least, most = ends(domain)
    if found := _BETWEEN.fullmatch(text):
        low, high = _face(found[1], domain), _face(found[2], domain)
        if found[1] == "00" and high < low:
            low = 0
        return range(low, (10 if (high, most) == (0, 10) and low > 0 else high) + 1)
    if found := _BEYOND.fullmatch(text):
        text = f">={int(found[2]) + 1}" if found[1] == ">" else f"<={int(found[2]) - 1}"
    if found := _FROM.fullmatch(text):
        low = int(found[1] or found[2])
        return range(low, max(low, most) + 1)
    if found := _UP_TO.fullmatch(text):
        high = int(found[1] or found[2])
        return range(min(high, least), high + 1)
    number = _face(text, domain) if text in ("00", "000") else number_in(cell)
    return range(number, number + 1) if isinstance(number, int) else None


def _face(digits: str, domain: Domain) -> int:
    """Percentile dice show 100 as 00."""
    if digits in ("00", "000") and 10 ** len(digits) in domain and 0 not in domain:
        return int(f"1{digits}")
    return int(digits)


def ends(domain: Domain) -> tuple[int, int]:
    if isinstance(domain.values, range):
        return domain.values[0], domain.values[-1]
    return min(map(int, domain)), max(map(int, domain))


def mangled(cell: Cell) -> RulebookError | None:
    """The complaint about a cell that no longer shows what was typed into it, or that can be read in two ways."""
    if cell.origin.typed or cell.text.isdecimal() or not (cell.text.startswith("#") or _DIGIT.search(cell.text)):
        return None
    text = _plain(cell.text)
    if _DATE.fullmatch(text):
        return mistake(f"{cell.text} is a date: the spreadsheet has changed a range such as 3-5.", cell.place, _AS_TEXT)
    if _TIME.fullmatch(text):
        return mistake(f"{cell.text} is a time: the spreadsheet has changed odds such as 3:1.", cell.place, _AS_TEXT)
    if cell.text == UNSAVED:
        mend = "Open the file in a spreadsheet program and save it again."
        return mistake("The formula here was saved without its result.", cell.place, mend)
    if _ERROR.fullmatch(text):
        return mistake(f"The cell shows the spreadsheet's error {cell.text}.", cell.place, "Mend its formula.")
    if _two_readings(cell):
        whole = re.sub("[.,]", "", cell.text)
        return mistake(
            f"{cell.text} can be read as {whole} or as a fraction.", cell.place, "Write it without the mark."
        )
    return None


def day_number(cell: Cell) -> RulebookError | None:
    """For a cell among small rolls: a range that became a date shows so once its column is formatted as text."""
    if not (len(cell.text) == 5 and cell.text.isdecimal() and int(cell.text) in _DAY_NUMBERS):
        return None
    message = f"{cell.text} is the number of a date: the spreadsheet has changed a range such as 3-5."
    return mistake(message, cell.place, _AS_TEXT)


def names_a_roll(text: str) -> bool:
    return bool(_ROLL.search(text)) or die_in(text) is not None


def die_in(text: str) -> Domain | None:
    """The rolls of the one die, or handful of dice, that a text names."""
    if mixed := _MIXED.search(_plain(text)):
        dice = [(int(many or 1), int(sides)) for many, sides in re.findall(r"(\d*)d(\d+)", mixed[0])]
        least, most = sum(many for many, _ in dice), sum(many * sides for many, sides in dice)
        return Domain(range(least, most + 1), mixed[0]) if 0 < least < most else None
    named = {found.groups(""): found[0] for found in _DIE.finditer(_plain(text))}
    if len(named) != 1:
        return None
    [((many, faces, sign, modifier), name)] = named.items()
    count, sides, shift = int(many or 1), 100 if faces == "%" else int(faces), int(sign + modifier or 0)
    if count == 1 and faces in ("66", "666"):
        return Domain(tuple(int("".join(roll)) + shift for roll in product("123456", repeat=len(faces))), name)
    return Domain(range(count + shift, count * sides + shift + 1), name) if count and sides > 1 else None
