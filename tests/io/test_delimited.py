import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.errors import CoreLearnError, CoreLearnWarning, DataError, OptionError
from pycorelearn.io.tables.csv.delimited import parse_delimited
from pycorelearn.io.tables.hints import Hints

CASES = Path(__file__).parents[1] / "cases"
CLEAN = "size,count,kind\n1234.5,3,café\n-0.25,,None\n7.125,12,\n8,4,café\n"
TABLE = pd.DataFrame(
    {"size": [1234.5, -0.25, 7.125, 8], "count": [3, np.nan, 12, 4], "kind": ["café", "None", np.nan, "café"]}
)
SEMICOLONS = CLEAN.replace(",", ";")
DECIMAL_COMMAS = SEMICOLONS.replace(".", ",")
HEADER, *ROWS = CLEAN.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def column_of(*cells, separator=","):
    return lines(f"x{separator}y", *(f"{cell}{separator}a" for cell in cells))


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cl.read_table(tmp_path / name, **options)

    return read


SAME = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "decimal commas": DECIMAL_COMMAS,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": DECIMAL_COMMAS.replace(";", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quoted decimal commas": '"' + DECIMAL_COMMAS.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": DECIMAL_COMMAS.replace("1234,5", "1.234,5"),
    "thousands spaces": DECIMAL_COMMAS.replace("1234,5", "1\xa0234,5"),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "big-endian utf-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "NA and question mark": CLEAN.replace(",,", ",NA,").replace(",\n", ",?\n"),
    "n/a among numbers": CLEAN.replace(",,", ",#N/A,"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "blank rows": lines("", HEADER, "", ROWS[0], ",,", "  ", *ROWS[1:], ",,", ""),
    "title": lines("Claims of 2024", "", CLEAN),
    "title and row names": lines("Claims, 2024, all", TABLE.to_csv()),
    "title with a comma": lines("Claims, 2024", CLEAN),
    "padded titles": lines("Claims;;", "Exported;2024-01-31;", ";;", DECIMAL_COMMAS),
    "excel's separator line": lines("sep=;", SEMICOLONS),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "separator after each row": lines(HEADER, *(f"{row}," for row in ROWS)),
    "joined files": lines(HEADER, *ROWS[:2], HEADER, *ROWS[2:]),
    "write.csv": lines(f'"",{HEADER}', *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "write.table": lines(HEADER, *(f'"{i}",{row}' for i, row in enumerate(ROWS, 1))),
    "write.table with spaces": lines(
        '"size" "count" "kind"', '"1" 1234.5 3 "café"', '"2" -0.25 NA "None"', '"3" 7.125 12 NA', '"4" 8 4 "café"'
    ),
    "spaces": CLEAN.replace(",,", ",NA,").replace(",\n", ",NA\n").replace(",", " "),
    "single quotes": CLEAN.replace("café", "'café'"),
    "every cell quoted": '"' + CLEAN.replace(",\n", ",NA\n").strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "pandas": TABLE.to_csv(),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAME)
@pytest.mark.filterwarnings("error")
def test_each_way_of_saving_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]), TABLE)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("cp1252"), "Windows-1252. If 'café' looks wrong"),
        (CLEAN + "Total,1249.375,19\n", "totals in line 6"),
        (CLEAN + "\nSource: the register\nMade by hand\n", "note below the table, from line 7"),
        (CLEAN.replace("12,\n", "12\n"), "too few cells .* line 4"),
        (lines("```csv", CLEAN + "```"), "note below the table, from line 7"),
    ],
)
def test_what_is_assumed_or_left_out_is_said(read, content, message):
    with pytest.warns(CoreLearnWarning, match=message):
        pd.testing.assert_frame_equal(read(content), TABLE)


MANY = [f"{i}.5" for i in range(40)]


@pytest.mark.parametrize(
    ("content", "message", "options", "first"),
    [
        (column_of("1.234", "2.500", separator=";"), "whether '1.234' has a decimal mark", {"decimal": ","}, 1234),
        (column_of('"1,234"', "17"), "whether '1,234' has a decimal mark", {"decimal": "."}, 1234),
        (column_of("1.5", "2,5", separator=";"), "both decimal points", {"text": "x"}, "1.5"),
        ("x\n1,5\n2,5\n", "separate columns or mark decimals", {"sep": ";"}, 1.5),
        (column_of(*MANY, "unknown"), "'x' looks like numbers, but line 42 has 'unknown'", {"na": "unknown"}, 0.5),
        (column_of(*MANY, *["unknown"] * 90), "line 42 has 'unknown'", {"text": ["x"]}, "0.5"),
        (column_of(*MANY, "12%"), "line 42 has '12%'", {"na": ["12%"]}, 0.5),
        (column_of(*range(1100), "1.234", separator=";"), "line 1,102 .* option decimal", {"decimal": "."}, 0),
        (column_of("01/02/2024"), "day or the month", {"date_format": "%d/%m/%Y"}, pd.Timestamp("2024-02-01")),
        ("1.5,a\n2.5,b\n3.5,a\n", "Line 1 should name the columns", {"header": False}, 1.5),
        ("0.5,,\n1.5,2,a\n2.5,3,a\n", "Line 1 should name the columns", {"header": False}, 0.5),
        ("k1,red,a\nk2,red,b\nk3,blue,a\n", "Line 1 should name the columns", {"header": False}, "k1"),
        ("2019,2020\n1,2\n", "Line 1 should name the columns", {"header": True}, 1),
        ("made,by\nx,y\n1,a,b\n2,a\n", "Line 3 has 3 cells", {"skip": 2, "header": False, "na": ()}, 1),
        ("x,y\n1,a\n".encode("utf-16-le"), "NUL", {"encoding": "utf-16-le"}, 1),
    ],
)
@pytest.mark.filterwarnings("ignore:Rows with too few")
def test_an_ambiguity_is_named_and_an_option_settles_it(read, content, message, options, first):
    with pytest.raises(DataError, match=rf"table\.csv: .*{message}"):
        read(content)
    assert read(content, **options).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (",,\n\n", "empty"),
        (b"PK\3\4...", "workbook"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short"),
        ('x,y\n1,"a\n2,b\n3,c\n', "Line 2 opens a quote"),
        ('x,y\n1,"a\n2,b\n3,"c\n4,d\n', "Line 2 opens a quote"),
        ('x,y\n1,a\n2,"b', "Line 3 opens a quote"),
        ("x,y\n1,a\n2,b,c\n3,a\n", "Line 3 has 3 cells, but the header has 2"),
        ("x,y\n1,2,3,4\n5,6,7,8\n9,1,2,3\n", "Line 2 has 4 cells"),
        (column_of("31/01/2024", "01/31/2024"), "dates in two ways"),
    ],
)
def test_a_broken_file_is_refused(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


@pytest.mark.parametrize("cells", [["1.5", "2.5", "3.5", "oops"], [f"{i} kg" for i in range(30)]])
def test_labels_that_may_be_meant_as_numbers_draw_a_warning(read, cells):
    with pytest.warns(CoreLearnWarning, match="'x' looks like numbers"):
        assert read(column_of(*cells))["x"].tolist() == cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2", "3", "4", "5more"] * 3, ["2", "3", "4", "5more"] * 3),
        (["None", "null", "N/A", "some"], ["None", "null", "N/A", "some"]),
        (["None", "None"], ["None", "None"]),
        (["T", "F"], ["T", "F"]),
        (["TRUE", "false"], [True, False]),
        (["12.3%", "5%"], [0.123, 0.05]),
        (['"$1,200.50"', "-$3"], [1200.5, -3]),
        (["0.1234567890123456789", "5e-324", "1e308"], [0.12345678901234568, 5e-324, 1e308]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (['"two\nlines"', '"a ""b"""', '5" nail'], ["two\nlines", 'a "b"', '5" nail']),
        (['"5\\" pipe"', '"5\\""', '"C:\\dir\\"'], ['5" pipe', '5"', "C:\\dir\\"]),
        (["'it\\'s'", "'a, b'", "'t Hart"], ["it's", "a, b", "'t Hart"]),
        (["123456789012345678901", "123456789012345678902"], [123456789012345678901, 123456789012345678902]),
        (["EUR1", "EUR2"], ["EUR1", "EUR2"]),
        (["40-47-84", "20-00-00"], ["40-47-84", "20-00-00"]),
        (["AA", "AA", "AA", "Aa", "Aa"], ["AA", "AA", "AA", "Aa", "Aa"]),
        (["2024-01-31T01:00+01:00"], [pd.Timestamp("2024-01-31", tz="UTC")]),
        (["≤5", ">5"], ["≤5", ">5"]),
        *(
            (cells, [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")])
            for cells in (
                ["2024-01-31", "2024-02-01"],
                ["31/01/2024", "01/02/2024"],
                ["1/31/2024", "2/1/2024"],
                ["31.01.2024", "1.2.2024"],
                ["31 Jan 2024", "1 Feb 2024"],
                ["2024-01-31T01:00+01:00", "2024-02-01 00:00:00"],
            )
        ),
    ],
)
@pytest.mark.filterwarnings("error")
def test_what_cells_stand_for(read, cells, values):
    assert read(column_of(*cells))["x"].tolist() == values


@pytest.mark.parametrize("twin", ["Well", "well.", "\uff57ell"])
def test_a_label_in_two_spellings_draws_a_warning(read, twin):
    with pytest.warns(CoreLearnWarning, match=f"both 'well' and '{twin}'"):
        assert read(column_of("well", twin, "ill", "well"))["x"].nunique() == 3


@pytest.mark.parametrize(
    ("name", "column", "first"),
    [
        ("r_write_table.txt", "b", [1.5, 2.5]),
        ("escaped_quote.tsv", "part", ['5" pipe', "bolt"]),
        ("weka_quotes_comma.csv", "b", ["no checking", "radio, tv", "none"]),
        ("long_ids.csv", "id", [9007199254740993, 9007199254740992]),
        ("currency_code.csv", "a", [1.5, 2.5]),
        ("currency_code.csv", "b", [1, 2]),
        ("dollars_thousands.csv", "a", [1250, 2250]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_files_of_other_programs(name, column, first):
    assert cl.read_table(CASES / name)[column].tolist()[: len(first)] == first


@pytest.mark.parametrize(("options", "gaps"), [({}, [2]), ({"like": "R"}, [0, 2]), ({"na": "NA"}, [0, 2])])
def test_a_quoted_na_is_a_label(options, gaps):
    assert np.flatnonzero(cl.read_table(CASES / "quoted_na.csv", **options)["c"].isna()).tolist() == gaps


@pytest.mark.parametrize("name", ["no_header_id.data", "no_header_missing.data"])
def test_a_first_row_of_data_is_not_a_header(name):
    with pytest.raises(DataError, match="option header"):
        cl.read_table(CASES / name)
    assert len(cl.read_table(CASES / name, header=False)) == 16


@pytest.mark.parametrize(
    ("name", "pattern"), [("two_digit_year.csv", "%d/%m/%y"), ("month_name_two_digit_year.csv", "%d-%b-%y")]
)
def test_a_year_of_two_digits_needs_a_format(name, pattern):
    with pytest.raises(DataError, match=f"column 'd' .* date_format, for example to '{pattern}'"):
        cl.read_table(CASES / name)
    assert cl.read_table(CASES / name, date_format=pattern)["d"][0] == pd.Timestamp("2024-01-11")


@pytest.mark.parametrize("form", ["2024.01.{}", "January {} 2024", "{}JAN2024", "10:{}", "20{}-01", "kr {}", "THB {}"])
def test_other_dates_and_amounts_do_not_become_labels_silently(read, form):
    with pytest.warns(CoreLearnWarning, match="'x' looks like .* option"):
        read(column_of(*map(form.format, range(10, 25))))


def test_a_quoted_na_among_the_row_names_of_write_table(read):
    assert read('"a" "b"\n"1" "x" "NA"\n"2" "p,q" NA\n"3" "x" "ZA"')["b"].isna().tolist() == [False, True, False]


def test_a_short_label_in_two_cases_draws_a_warning():
    with pytest.warns(CoreLearnWarning, match="both 'no' and 'No'"):
        cl.read_table(CASES / "label_case.csv")


def test_a_repeated_name_gets_a_suffix():
    with pytest.warns(CoreLearnWarning, match=r"'name\.1'"):
        table = cl.read_table(CASES / "repeated_name.csv")
    assert cl.CoreModel("y", table, "c45").predictors == ["name", "v", "name.1", "x"]


def test_row_names_become_the_index(read):
    assert read('"","x"\n"Mazda",1\n"Fiat",2\n')["x"].to_dict() == {"Mazda": 1, "Fiat": 2}
    assert read('"","x"\n"7",1\n"3",2\n')["x"].to_dict() == {7: 1, 3: 2}
    with pytest.warns(CoreLearnWarning, match="no name"):
        assert read(",x,y\na,1,2\na,2,3\n").columns.tolist() == ["V1", "x", "y"]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,c\nx,,\nu,v,w\nx,v,w\nx,v,w\n",
        "a,b,c,d\n1,,,\n2,,,\n3,,,\n",
        '"","a","b"\n"r1","x","y"\n"r2","u","v"\n"r3","u","v"\n',
        "a,b,\nx,y,z\nu,v,w\nu,v,w\n",
        "a,b,c\nx;y,1,2\nu;v,3,4\nw;x,5,6\n",
        "a;b, cm;c\n1,5;2;x\n2,5;3;y\n3,5;4;x\n",
        "a,2019,2020\nx,1.5,2\nu,3,4.5\n",
        "a,1,2,3\nx,0.5,0.2,1\nu,3,4.5,0\n",
        '"a"\n"1" 1.5\n"2" 2.5\n',
        "a b\n1 1,5 u\n2 2,5 v\n",
        "a,y\nu,y\nv,n\n",
        "a\nx\ny\nz\n",
        "a,b\npartial,7\nnone,2\ntotal,5\n",
    ],
)
@pytest.mark.filterwarnings("ignore:Column 3 has no name")
def test_no_row_is_taken_for_a_title_or_a_header(read, content):
    table = read(content)
    assert (table.columns[0], len(table)) == ("a", content.count("\n") - 1)


@pytest.mark.filterwarnings("error")
def test_na_replaces_the_usual_words(read):
    assert read(column_of("NA", "DE", "-"), na="-")["x"].fillna("missing").tolist() == ["NA", "DE", "missing"]


@pytest.mark.parametrize("middle", [[], [""], [","], ["x,y"]])
def test_the_middle_of_a_long_file_is_read_like_its_ends(read, middle):
    rows = [f"{i},a" for i in range(2400)]
    assert read(lines("x,y", *rows[:1200], *middle, *rows[1200:]))["x"].tolist() == list(range(2400))
    with pytest.raises(DataError, match=f"line {1202 + len(middle):,} has 'oops'"):
        read(lines("x,y", *rows[:1200], *middle, "oops,a", *rows[1200:]))


def test_a_header_alone_is_an_empty_table(read):
    assert read(HEADER).shape == (0, 3)


def test_arff_keeps_its_levels_and_notes(read):
    arff = "@relation r\n@attribute x numeric\n@attribute y {b,é}\n@data\n{0 1.5, 1 é}\n"
    table = read(gzip.compress(arff.replace("\n", "\r\n").encode("utf-16")), "TABLE.ARFF.GZ")
    assert (table["y"].cat.categories.tolist(), table.iloc[0].tolist()) == (["b", "é"], [1.5, "é"])
    assert table.attrs
    with pytest.warns(CoreLearnWarning, match="sep has no effect on an ARFF file"):
        assert read(arff, "table.arff", sep=";").equals(table)


@pytest.mark.parametrize(
    "options",
    [{"sep": ",,"}, {"decimal": ";"}, {"header": 0}, {"skip": -1}, {"na": [1]}, {"text": 3}, {"encoding": "klingon"}],
)
def test_bad_options_are_refused(read, options):
    with pytest.raises(OptionError):
        read(CLEAN, **options)


PIECES = [*',;\t\n\n\n"" .-%$', "1", "234", "1,5", "e999", "a", "NA", "true", "2024-01-31", "1/2/2024", "Total", "\x0c"]
PIECES += ["'", "\\", "1/2/24"]


@settings(max_examples=4 * settings().max_examples)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30),
    st.sampled_from(["", "a,b\n", ";a;b\n"]),
    st.sampled_from([None, "R", "Weka"]),
)
@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
def test_any_text_gives_a_table_or_our_own_error(pieces, header, like):
    try:
        table = parse_delimited(header + "".join(pieces), Hints(like=like))
    except CoreLearnError:
        return
    assert len(table) <= pieces.count("\n") + 1
