"""Sizes as people type them, such as `16.4GB` or `1,500 MiB`."""

import re
from decimal import Decimal

from pydantic import ByteSize


def byte_count(amount: str) -> int | None:
    """The exact number of bytes, or None if the text is not plainly a size."""
    amount = re.sub(r"(?<=\d)[,_](?=\d{3}(?!\d))", "", amount.strip())
    # pydantic's own parser takes "1,5 GB" for one byte, and "16.4GB" for a byte too few.
    if not re.fullmatch(r"\d{1,18}(\s*B|(\.\d+)?\s*([kKMGT]i?B|[kmgt]b))?", amount):
        return None
    unit = amount.lstrip("0123456789.")
    number = Decimal(amount.removesuffix(unit))
    return int(number * int(ByteSize.byte_sizes[unit.strip().lower() or "b"]))
