"""Changes a text a word or a line at a time, which gets past a parser far more often than changing bytes does."""

import re

_WORD = re.compile(rb"\w+|[ \n]+|.", re.DOTALL)
AWKWARD = [
    *(
        b"",
        b"0",
        b"-1",
        b"00",
        b"1.5",
        b"1..0",
        b"9" * 30,
        b"d0",
        b"d1",
        b"d66",
        b"1/0",
        b"true",
        b"bool",
        b"[]",
        b"{}",
    ),
    *(b"''", b"[[]]", b"{a: b}", b"()", b"-", b"Total", b"\\0", "²".encode(), "٣".encode(), "İ".encode(), b",,"),
]


def words_in(texts):
    return sorted({word for text in texts for word in _WORD.findall(text)})


def changed(data, words, random):
    for _ in range(random.choice((1, 1, 2, 4))):
        by_line = random.random() < 0.25
        parts = (data.splitlines(keepends=True) if by_line else _WORD.findall(data)) or [b""]
        start = random.randrange(len(parts))
        if not by_line and random.random() < 0.7:
            start = next((at for at in range(start, len(parts)) if parts[at][:1].isalnum()), start)
        other = random.randrange(len(parts))
        new = [b"", parts[other], b"".join(parts[other : other + 5])]
        new += [] if by_line else [random.choice(words), random.choice(AWKWARD)]
        parts[start : start + random.choice((0, 1, 1, 1, 3))] = [random.choice(new)]
        data = b"".join(parts)
    return data
