"""Telling a table's header and footer from its data."""

import re
from statistics import median_low

from dcri_desktop.readers import dates, names
from dcri_desktop.readers.tables.table import cell_at, column_letters

_HEADER_SEARCH_ROWS = 60
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_DIGITS = re.compile(r"\d+")
_COUNTED = r"(?:records?|rows?|items?|results?|entries|deviations?|reports?)"
_FOOTER = re.compile(
    rf"(?:(?:grand )?totals?|sum|summe|gesamt|count|anzahl|number of)?(?: ?{_COUNTED})?"
    r"(?: count)? ?[:=]? ?"
    rf"(?:\(?[\d.,]+(?: {_COUNTED})?(?: found| selected| affected| exported| in total)?[.)]?)?"
    r"|page \d+(?: ?(?:of|/) ?\d+)?"
    r"|(?:report )?(?:printed|generated|exported)(?::| on| by| at| \d).{0,60}"
    r"|\W*end of (?:report|list|file)\W*|confidential|```",
    re.IGNORECASE,
)


def find_header_row(rows: list[list[str]]) -> int:
    """The header's row number, or 0 if the table starts with data."""
    filled = {
        index: cells
        for index, row in enumerate(rows[:_HEADER_SEARCH_ROWS])
        if (cells := [cell.strip() for cell in row if cell.strip()])
    }
    if not filled:
        return 0
    # The lower half of these rows shows the width of the data, however many titles are above.
    usual_width = median_low([len(cells) for cells in filled.values()][len(filled) // 2 :])
    wide = [index for index, cells in filled.items() if 2 * len(cells) >= usual_width]
    candidates = [index for index in wide if _looks_like_names(rows, index, filled[index])]

    def evidence(index: int) -> tuple[int, int]:
        return names.count_known(filled[index]), len(filled[index])

    best = max(candidates, key=evidence, default=None)
    if best is not None and evidence(best)[0] >= 2:
        return best + 1
    first_full = next(index for index in wide if len(filled[index]) >= usual_width)
    if best is not None and evidence(best)[0] and evidence(best)[1] >= usual_width:
        # One usual name could be a value by chance, so the row just below a header doesn't win.
        return (first_full if first_full in candidates and best == first_full + 1 else best) + 1
    if first_full in candidates:
        return first_full + 1
    # A header can have a gap, such as over a column of row numbers.
    above = first_full - 1
    if above in candidates and (evidence(above) > (0, 1) or not cell_at(rows[above], 0)):
        return above + 1
    return 0


def _looks_like_names(rows: list[list[str]], index: int, cells: list[str]) -> bool:
    if names.count_known(cells) >= 2 and names.count_known(cells) * 2 > len(cells):
        return True
    below = rows[index + 1] if index + 1 < len(rows) else []
    values = sum(
        _is_value(cell.strip(), cell_at(below, column)) for column, cell in enumerate(rows[index])
    )
    return values <= (len(cells) // 4 if names.count_known(cells) >= 2 else 0)


def _is_value(cell: str, below: str) -> bool:
    if len(cell) > 100 or _NUMBER.fullmatch(cell) or dates.is_date(cell):
        return True
    is_sentence = cell.count(" ") >= 3 and cell.endswith(".") and not names.words(cell) & names.ID
    is_code = bool(_DIGITS.search(cell)) and _DIGITS.sub("0", cell) == _DIGITS.sub("0", below[:200])
    return is_sentence or is_code


def name_columns(header: list[str], width: int) -> tuple[str, ...]:
    """Names that are all different, whatever their letter case, and never empty."""
    columns: dict[str, str] = {}
    for column in range(width):
        name = base = " ".join(cell_at(header, column).split())
        if not name:
            name = base = f"Column {column_letters(column)}"
        copy = 1
        while names.column_key(name) in columns:
            copy += 1
            name = f"{base} ({copy})"
        columns[names.column_key(name)] = name
    return tuple(columns.values())


def is_worded_as_footer(row: list[str]) -> bool:
    """Such as "Total records: 6". The whole row must fit: "Total organic carbon high" is data."""
    cells = [cell.strip() for cell in row if cell.strip()]
    line = " ".join(cells)
    if len(line) > 100 or not cells or _NUMBER.fullmatch(cells[0]):
        return False
    return bool(_FOOTER.fullmatch(line))
