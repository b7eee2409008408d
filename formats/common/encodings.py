"""The text of a file, whatever encoding and line ends it was saved with."""

import codecs
import re
import unicodedata

from ...model.source import Place, mistake

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = ("cp1252", "mac_roman", "cp850")
# Windows' curly quotes and dashes are the Mac's accented letters, so the signs count as well as the letters.
_LIKELY = re.compile(
    r"[a-z][ß-öø-ÿ]|[ß-öø-ÿ][a-z]|\b[À-ÖØ-Þ][a-z]"
    r"|\d ?[–—] ?\d|[a-z][–—][A-Z]|(?<!\w)[–—°£€×†](?![a-z])|(?<!\w)[“‘•]|[”…™](?![a-z])"
    r"|[a-z]’(?:s|[dmt]\b|ll\b|[rv]e\b)|s’(?!\w)|\b(?:[cdjlmnstCDJLMNST]|qu)’(?=[aeiouhéA-Z]\w)|\bO’"
)
_SAMPLE = 1 << 16


def decode(data: bytes, file: str) -> str:
    """A data file, which a spreadsheet may have saved in any code page."""
    text = _decoded(data, _unicode(data) or _code_page(data), file)
    sample = text[:_SAMPLE]
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", sample)) > 4 + len(sample) // 50:
        raise mistake("This is neither text nor a workbook.", Place(file), "Save it as CSV, XLSX or ODS.")
    return text


def decode_source(data: bytes, file: str) -> str:
    """A rulebook, a position or a record, with accents in one form. No editor saves another code page unasked."""
    unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(data[:2].find(0))  # it starts with a plain letter, if no more
    return unicodedata.normalize("NFC", _decoded(data, _marked(data) or unmarked or _unicode(data) or "cp1252", file))


def _decoded(data: bytes, encoding: str, file: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeError:
        message = "This text is damaged, or is in an encoding that ruleproof does not know."
        raise mistake(message, Place(file), "Save it again as UTF-8.") from None
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _marked(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None)


def _unicode(data: bytes) -> str | None:
    if marked := _marked(data):
        return marked
    sample = data[:_SAMPLE]
    for zeros, encoding in ((sample[1::2], "utf-16-le"), (sample[::2], "utf-16-be")):
        if zeros.count(0) > len(sample) // 4:
            return encoding
    return "utf-8" if _decodes(data, "utf-8") else None


def _code_page(data: bytes) -> str:
    """Statistics mislead on a few accents among plain letters, so they are kept for other scripts."""
    if not re.search(rb"[\x80-\xff]{4}", data):
        fitting = [encoding for encoding in _WESTERN if _decodes(data, encoding)]
        return max(fitting, key=lambda encoding: len(_LIKELY.findall(data[:_SAMPLE].decode(encoding))))
    from charset_normalizer import from_bytes

    guess = from_bytes(data).best()
    return guess.encoding if guess else "latin-1"


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeError:
        return False
    return True
