"""The quoting of Weka and of R's write.table, rewritten as that of ordinary CSV."""

import re

# Put after a quoted NA, so that it is still known as quoted once the cells are split. `str.strip` removes it.
QUOTED = "\x1f"
_IN_DOUBLE = r'"(?:[^"]|"")*+"'


def with_usual_quotes(lines: list[str], text: str, separator: str) -> list[str]:
    """`text` is the lines as one, in which it is quick to see that nothing needs doing."""
    if text.startswith("'") or f"{separator}'" in text or "\n'" in text:
        lines = _from_single_quotes(lines, text, separator)
    return _from_backslashes(lines, separator) if '\\"' in text else lines


def mark_quoted_na(lines: list[str], separator: str) -> list[str] | None:
    """The lines with each "NA" marked, or None if the file quotes every cell, so that quotes tell nothing."""
    between, found = re.escape(separator), [line for line in lines if '"NA"' in line]
    all_quoted = re.compile(rf"{_IN_DOUBLE}(?:{between}(?:{_IN_DOUBLE})?)*+")
    number = re.compile(rf'{between if lines[0].startswith(2 * chr(34)) else ""}"-?\d[\d.,]*"')  # not R's row names
    if all(map(all_quoted.fullmatch, [*found, *filter(None, lines[-50:])])) and any(map(number.search, found)):
        return None
    cell = _cell('"NA"', separator)
    return [cell.sub(f'"NA{QUOTED}"', line) if '"NA"' in line else line for line in lines]


def _cell(pattern: str, separator: str) -> re.Pattern[str]:
    between = re.escape(separator)
    return re.compile(rf"(?<![^{between}\n]) ?{pattern}(?= ?{between}|$)", re.MULTILINE)


def _from_single_quotes(lines: list[str], text: str, separator: str) -> list[str]:
    if _cell(_IN_DOUBLE, separator).search(text):
        return lines
    cell = _cell(r"'((?:[^'\\]|\\.)*+)'", separator)
    width = max(cell.sub("", line).count(separator) for line in lines[:50])

    def requoted(line: str) -> str:
        if cell.sub("", line).count(separator) < width:  # apostrophes in two cells, as in 'tis,dogs'
            return line
        return cell.sub(lambda found: '"' + re.sub(r"\\(['\"%\\])", r"\1", found[1]).replace('"', '""') + '"', line)

    return [requoted(line) if "'" in line else line for line in lines]


def _from_backslashes(lines: list[str], separator: str) -> list[str]:
    """Only a line that makes sense in no other way is changed, since a path may end in a backslash."""
    between = re.escape(separator)
    usual, escaped = (
        re.compile(rf'(?:(?:{quoted}|[^"{between}]*+){between})*+') for quoted in (_IN_DOUBLE, r'"(?:\\"|[^"])*+"')
    )
    return [
        line.replace('\\"', '""')
        if '\\"' in line and not usual.fullmatch(line + separator) and escaped.fullmatch(line + separator)
        else line
        for line in lines
    ]
