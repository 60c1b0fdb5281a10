"""English numbers as they are said."""

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}


def in_words(number: int) -> str:
    for name, size in _SCALES.items():
        if number >= size:
            count, rest = divmod(number, size)
            tail = f" {'and ' * (rest < 100)}{in_words(rest)}" if rest else ""
            return f"{in_words(count)} {name}{tail}"
    if number < 20:
        return _ONES.split()[number]
    return f"{_TENS.split()[number // 10 - 2]} {in_words(number % 10)}".removesuffix(" zero")
