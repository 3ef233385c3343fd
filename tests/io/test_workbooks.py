import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

import pycorelearn as cl
from pycorelearn.errors import DataError, OptionError

DAYS = [datetime.datetime(2024, 1, 2), datetime.datetime(2024, 3, 4, 12, 30), datetime.datetime(2024, 5, 6)]
HEADER = ["name", "size", "n", "flag", "day"]
ROWS = [["a", 1.234, 1, True, DAYS[0]], ['b\t"x"', None, 2, False, DAYS[1]], ["c\nd", 0.75, 3, True, DAYS[2]]]


@pytest.fixture
def book(tmp_path):
    def book(rows, **others):
        made = openpyxl.Workbook()
        for name, cells in {"data": rows, **others}.items():
            sheet = made.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "secret" else "visible"
            for row in cells:
                sheet.append(row)
        made.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return book


def assert_clean(table):
    assert table.equals(pd.DataFrame(ROWS, columns=HEADER).astype({"day": table["day"].dtype}))
    assert [dtype.kind for dtype in table.dtypes] == list("OfibM")


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["Claims of 2024"], [], HEADER, *ROWS],
        [[], [], HEADER, ROWS[0], [], *ROWS[1:]],
        [[None, None, *row] for row in [HEADER, *ROWS]],
        [["Claims"], *([None, *row] for row in [HEADER, *ROWS])],
        [HEADER, ["a", "1.234", " 1", "true", "2024-01-02"], *ROWS[1:]],
        [HEADER, ROWS[0], [ROWS[1][0], "#N/A", *ROWS[1][2:]], ROWS[2]],
    ],
)
def test_a_sheet_as_people_lay_it_out(book, rows):
    assert_clean(cl.read_table(book(rows)))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, *ROWS, ["Total", 2.034, 6]], "totals"),
        ([HEADER, *ROWS, [], ["Source: the ledger"]], "note"),
        ([HEADER, ROWS[0], [ROWS[1][0], "#DIV/0!", *ROWS[1][2:]], ROWS[2]], "#DIV/0! in row 3"),
        ([HEADER, ROWS[0], [ROWS[1][0], "=1+1", *ROWS[1][2:]], ROWS[2]], "no stored result"),
    ],
)
def test_what_is_left_out_is_reported(book, rows, message):
    with pytest.warns(cl.CoreLearnWarning, match=message):
        assert_clean(cl.read_table(book(rows)))


def test_the_older_and_the_open_format(tmp_path):
    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    for (i, j), cell in np.ndenumerate(np.array([HEADER, *ROWS], dtype=object)):
        sheet.write(i, j, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if j == 4 else "General"))
    old.save(tmp_path / "book.xls")
    assert_clean(cl.read_table(tmp_path / "book.xls"))
    pd.DataFrame(ROWS, columns=HEADER).to_excel(tmp_path / "book.ods", index=False)
    assert_clean(cl.read_table(tmp_path / "book.ods"))


def test_text_that_is_named_like_a_workbook(tmp_path):
    (tmp_path / "export.xls").write_text("a\tb\n1\tx\n")
    assert cl.read_table(tmp_path / "export.xls").to_dict("list") == {"a": [1], "b": ["x"]}
    (tmp_path / "export.xls").write_text("<html><table><tr><td>1</td></tr></table></html>")
    with pytest.raises(DataError, match="web page"):
        cl.read_table(tmp_path / "export.xls")


def test_choosing_a_sheet(book):
    assert_clean(cl.read_table(book([HEADER, *ROWS], secret=[["a", "b"], [1, 2]], about=[["Read me"]])))
    path = book([["a", "b"], [1, 2]], claims=[HEADER, *ROWS])
    assert_clean(cl.read_table(path, table="claims"))
    with pytest.raises(DataError, match=r"'data', 'claims'.*option table"):
        cl.read_table(path)
    with pytest.raises(DataError, match="Did you mean 'claims'"):
        cl.read_table(path, table="Claim")
    with pytest.raises(DataError, match="empty"):
        cl.read_table(book([]))


def test_typed_numbers_and_dates_beside_real_ones(book):
    path = book([["x", "day"], [1.234, DAYS[0]], ["1.250,5", "06/05/2024"]])
    table = cl.read_table(path, date_format="%d/%m/%Y")
    assert table.to_dict("list") == {"x": [1.234, 1250.5], "day": [DAYS[0], DAYS[2]]}
    with pytest.raises(DataError, match="date_format"):
        cl.read_table(path)
    with pytest.raises(OptionError, match="date_format must be"):
        cl.read_table(path, date_format="%Q")


def test_a_merged_cell_holds_for_each_of_its_rows(book):
    made = openpyxl.load_workbook(path := book([[None, "region", "n"], [None, "north", 1], [None, None, 2]]))
    made["data"].merge_cells("B2:B3")
    made.save(path)
    assert cl.read_table(path).to_dict("list") == {"region": ["north", "north"], "n": [1, 2]}


def test_options(book):
    path = book([[], ["two\nlines", "wide"], ["01067", -999], [80331, 2]])
    table = cl.read_table(path, skip=2, header=False, na="-999", text="V1")
    assert table.fillna({"V2": 0}).to_dict("list") == {"V1": ["01067", "80331"], "V2": [0, 2]}
    with pytest.raises(DataError, match="empty"):
        cl.read_table(path, skip=9)


def test_a_small_file_cannot_stand_for_a_huge_sheet(tmp_path):
    made = openpyxl.Workbook()
    made.active["A1"] = made.active["CA1000000"] = 1
    made.save(tmp_path / "corners.xlsx")
    cell = '<table:table-cell table:number-columns-repeated="90" office:value="1"/>'
    for name, content in {
        "repeats.ods": f'<table:table><table:table-row table:number-rows-repeated="1000000">{cell}',
        "bomb.ods": bytes(2**28 + 1),
    }.items():
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("content.xml", content)
    for name in ("corners.xlsx", "repeats.ods", "bomb.ods"):
        with pytest.raises(DataError, match="limit"):
            cl.read_table(tmp_path / name)
