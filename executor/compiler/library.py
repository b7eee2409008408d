"""What the rules' own code calls, in the small language of `language.py`. This file is parsed, never imported."""

from .language import give_up, i64, set64, u32


def floor_div(top: int, bottom: int) -> int:
    if bottom < 0:
        return floor_div(-top, -bottom)
    return top // bottom if top >= 0 else -((bottom - 1 - top) // bottom)


def floor_mod(top: int, bottom: int) -> int:
    return top - bottom * floor_div(top, bottom)


def gcd(top: int, bottom: int) -> int:
    top = top if top >= 0 else -top
    while bottom:
        rest = top % bottom
        top = bottom
        bottom = rest
    return top


def product(left: int, right: int) -> int:
    """Gives up beyond 2 ** 60."""
    first = left if left >= 0 else -left
    second = right if right >= 0 else -right
    if (first | second) >> 30 and first and second > 0x1000000000000000 // first:
        give_up()
    return left * right


def lcm(left: int, right: int) -> int:
    return left if left == right else product(left // gcd(left, right), right)


def is_same(left: int, right: int, size: int) -> int:
    """Of so many bytes, which are a multiple of four."""
    at = 0
    while at < size and u32(left + at) == u32(right + at):
        at += 4
    return at == size


def next_hand(positions: int, size: int, among: int) -> int:
    """Moves some rising positions on to the next combination, and gives whether there is one."""
    at = size - 1
    while at >= 0 and i64(positions + 8 * at) == among - size + at:
        at -= 1
    if at >= 0:
        shift = i64(positions + 8 * at) + 1 - at
        for later in range(at, size):
            set64(positions + 8 * later, shift + later)
    return at >= 0
