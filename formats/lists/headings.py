"""What the heading of a column, or the name of a sheet, says that it is for."""

import re
import unicodedata


def plain(heading: str) -> str:
    """Lower-case words without accents, however they were joined: `cardID` and `Card_Id` are "card id"."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", heading[:200]) if not unicodedata.combining(c))
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", letters.replace("№", "no"))
    return " ".join(re.findall(r"[^\W_]+|#", parted.lower()))


def _any(words: str) -> str:
    return f"(?:{'|'.join(word.replace('_', ' ') for word in words.split())})"


_THING = _any("card unit counter piece tile token item chit event ship hero character building spell marker monster")
_NUMBER = _any("# no nr num number numero nummer n")
_COUNT = _any(
    "qty qte qt quantity quantities copies copy count duplication duplicates dupes multiplicity anzahl menge cantidad "
    "copias quantite quantita quantidade qtd exemplaires aantal antal ilosc количество 枚数 数量"
)

# Each is matched against the whole of a plain heading.
COPIES = re.compile(
    rf"(?:(?:{_THING}s?|deck|print|total|{_NUMBER}(?: of)?) ?)?{_COUNT}(?: (?:in|per) (?:the )?(?:deck|game|box))?"
    rf"|(?:{_NUMBER}|{_COUNT}|amount)(?: of)? ?{_THING}s|(?:(?:{_NUMBER}|amount|cards) )?in deck|how many"
    r"|(?!max|min|limit)\w+ (?:quantity|qty|copies)"
)
MAYBE_COPIES = re.compile(rf"{_NUMBER}|amount|amt|freq|frequency|nb|nombre|repeat|times|print|cards|{_COUNT} \w+")
ID = re.compile(rf"(?:{_THING} ?)?(?:id|uid|uuid|guid|identifier|code|key|index|idx|serial|ref|slug)")
MAYBE_ID = re.compile(rf"(?:(?:{_THING}|collector|serial|set|id) ?)?{_NUMBER}|\w+ id|")
NAME = re.compile(
    rf"(?:{_THING} ?)?(?:name|title|nom|nombre|nome|naam|namn|nazwa|titel|titre|titulo|название|名前|名称)(?: en)?"
)
THING = re.compile(rf"{_THING}(?:s| ?\d)?|karte|carte|carta|formation|designation|leader")
SIDE = re.compile(
    rf"(?:{_THING} )?"
    + _any(
        "side faction nation nationality country power army team player owner colou?r suit deck set sets expansion "
        "pack box edition version game boardgame module age era epoch level tier stage players scenario language lang "
        "face class hero house clan service"
    )
    + "(?: (?:name|id|code))?"
)
KINDS = tuple(
    re.compile(rf"(?:{_THING} ?)?{_any(words)}")
    for words in (
        "type types kind category typ tipo",
        "deck suit class faction side nation colou?r",
        "rarity set expansion age era tier level",
    )
)
PLACE = re.compile(
    rf"(?:(?:start|starting|setup|set up|entry|arrival) ?)?"
    rf"{_any('hex hexes space square area location region territory zone position place at where entry start setup')}"
)
TIME = re.compile(r"(?:(?:game|entry|arrival) ?)?(?:turn|round|phase|arrives|arrival|enters|gt|when)")
QUANTITY = re.compile(
    _any(
        "cost price value points? vp strength attack defen[cs]e health move movement level tier rank age players weight"
    )
)
CASE = re.compile(r"(?:scenario|deck|decklist|variant|version|mission|campaign|players|player count)(?: name| id)?")

# These are searched for, anywhere in it.
OPTIONAL = re.compile(
    r"\b(?:notes?|remarks?|comments?|text|descr?|description|flavou?r|quote|lore|abilit\w+|effects?|rules?|special|"
    r"keywords?|traits?|tags?|sub\w+|bonus|extra|optional|image|img|art\w*|icons?|picture|url|link|requires?|todo)\b"
)
REMARK = re.compile(r"\b(?:notes?|remarks?|comments?|todo|status|source)\b")
OTHER_SCALE = re.compile(r"year|roll|dice|die|month|day|week|step|size|range|distance")
FOLLOWS = re.compile(r"upgrade|evolv|requi|prereq|replac|unlock|parent|becomes|flips")  # another entry of the list
REDUCED = re.compile(r"reduc|flipped|\bback\b|damaged")
MASTER_SHEET = re.compile(r"manifest|counter|roster|\boob\b|order of battle|component|catalog|master|inventory|\bmix\b")
SETUP_SHEET = re.compile(r"set ?up|scenario|deploy|placement|\bstart|deck ?list")
SCHEDULE_SHEET = re.compile(r"schedule|reinforce|arriv")
