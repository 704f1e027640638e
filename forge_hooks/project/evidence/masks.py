"""Sets of tests as integers, with one bit for each test's number. Big ones combine in no time."""

from __future__ import annotations

from collections.abc import Collection, Iterator

FEW = 8


def mask_of(numbers: Collection[int]) -> int:
    if len(numbers) <= FEW:
        return sum({1 << number for number in numbers})
    bits = bytearray(max(numbers) // 8 + 1)
    for number in numbers:
        bits[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(bits, "little")


def numbers_in(mask: int) -> Iterator[int]:
    """Lowest first."""
    digits = f"{mask:b}"[::-1]
    number = digits.find("1")
    while number >= 0:
        yield number
        number = digits.find("1", number + 1)
