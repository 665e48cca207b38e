"""Rows of totals or means, which people add to a table and which are not draws."""

import re

import numpy as np

from ..common.arrays import Floats

LABEL = re.compile(
    r"(grand |sub)?(totals?|sums?|means?|average|avg|median|sd|std|st\.? ?dev|variance|count"
    r"|min|max|minimum|maximum|summe|gesamt|ergebnis|mittelwert|somme|moyenne|suma|somma|soma"
    r"|totale|totaal|m[eé]dia|promedio|gemiddelde|[\d.]+%)[.:]?",
    re.IGNORECASE,
)
FEWEST_DRAWS = 10  # among fewer, one is too easily the sum of the others
MOST_ROWS = 8  # of summaries below a table
MOST_CHANCE = 0.005  # that a true draw lies so near to the mean
SHOWN_DIGITS = 0.005  # of a total, which may be shown to three significant digits
ARITHMETIC = 1e-4  # of the deviation
MOST_DECIMALS = 12
ROWS_TO_JUDGE_ROUNDING = 100
SUMMING_ERROR = 1e-13  # relative, as when another program adds in another order


def rows_of_draws(values: Floats) -> slice:
    """Leave out unlabelled summaries above or below the draws. `values` is (rows, parameters)."""
    end = len(values)
    if end <= FEWEST_DRAWS or not values.size:
        return slice(None)
    values = np.asfortranarray(values)  # NumPy sums a column far faster if it is contiguous
    with np.errstate(all="ignore"):
        for count in range(min(MOST_ROWS, end - FEWEST_DRAWS), 0, -1):
            if _summarise(values[-count:], values[:-count]):
                return slice(end - count)
        if _summarise(values[:1], values[1:]):
            return slice(1, None)
    return slice(None)


def _summarise(rows: Floats, draws: Floats) -> bool:
    """Whether one row is surely the total or the mean, and each other is some statistic."""
    count = len(draws)
    head = draws[:ROWS_TO_JUDGE_ROUNDING]
    # A spreadsheet sums its cells before it rounds them, and a frame may be in single precision.
    slack = 2 * _rounding(head) + ARITHMETIC * head.std(axis=0)
    total = draws.sum(axis=0)
    total_slack = slack * np.sqrt(count) + SHOWN_DIGITS * np.abs(total)
    mean = total / count
    mean_slack = slack / np.sqrt(count)

    def is_too_near(row: Floats, statistic: Floats) -> bool:
        if (row % 1 == 0).all() and (head % 1 == 0).all():  # whole numbers often coincide
            return False
        miss = np.maximum(np.abs(row - statistic), _rounding(row[None]))
        return bool(np.prod(np.minimum(miss / draws.std(axis=0), 1)) < MOST_CHANCE)

    def is_sure(row: Floats) -> bool:
        if _equal(row, total, total_slack):
            beyond = (row < draws.min(axis=0)) | (row > draws.max(axis=0))
            return bool(beyond.any()) or is_too_near(row, total)
        return _equal(row, mean, mean_slack) and is_too_near(row, mean)

    if not any(map(is_sure, rows)):
        return False
    others = [np.median(draws, axis=0), draws.min(axis=0), draws.max(axis=0), np.array(count)]
    others += [spread(draws, axis=0, ddof=ddof) for spread in (np.std, np.var) for ddof in (0, 1)]
    statistics = [(total, total_slack), (mean, mean_slack), *((each, slack) for each in others)]
    return all(any(_equal(row, *each) for each in statistics) for row in rows)


def _equal(row: Floats, statistic: Floats, slack: Floats) -> bool:
    allowed = _rounding(row[None]) + slack
    return bool(np.isclose(row, statistic, rtol=SUMMING_ERROR, atol=allowed).all())


def _rounding(rows: Floats) -> Floats:
    """Half a unit of the last decimal that each column uses. Whole numbers are exact."""
    half_unit = np.zeros(rows.shape[1])
    for decimals in range(MOST_DECIMALS):
        has_more = (rows.round(decimals) != rows).any(axis=0)
        half_unit[has_more] = 0.5 * 10.0 ** -(decimals + 1)
    return half_unit
