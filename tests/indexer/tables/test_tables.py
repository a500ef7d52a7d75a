import csv
import io
import json
import random
import sys
import zipfile
from datetime import date, datetime

import msgspec
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from sumlens.indexer.report import Report
from sumlens.indexer.tables.records import read_records
from sumlens.model.document import Document

CLEAN = 'id,text,date,zip\n1,"Café, déjà vu; très réussi.",2017-08-25,007\n2,Été.,2017-08-05,\n'
DOCUMENTS = [
    Document("1", "Café, déjà vu; très réussi.", date="2017-08-25", fields={"zip": "007"}),
    Document("2", "Été.", date="2017-08-05"),
]
EITHER_ORDER = (
    "date that could be day-first or month-first (give --date-order, or write 2017-08-25)"
)


def failures(report):
    return [(failure.place, failure.reason) for failure in report.failed]


def delimited(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([json.dumps(cell) if isinstance(cell, list) else cell for cell in row])
    book.save(out)
    return out.getvalue()


def repacked(content, changes):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w", 8) as new:
        for name, part in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, part)
    return out.getvalue()


def every_format(rows):
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    parquet = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), parquet)
    return {
        "a.csv": delimited(rows),
        "b.csv": delimited(rows, ";"),
        "a.tsv": delimited(rows, "\t"),
        "a.xlsx": workbook(Data=rows),
        "a.parquet": parquet.getvalue(),
        "a.json": json.dumps(records, default=str),
        "b.json": json.dumps({"count": 1, "items": records}, default=str, indent=1),
    }


def test_every_format_gives_the_same_documents_with_or_without_its_suffix(read):
    rows = [
        ["ID", "Body", "Headline", "created_at", "Link", "user_id", "year", "tags", "ok"],
        [1, "One.", "1.0", date(2017, 8, 5), "http://www.a.org/x", "007", 2017.0, ["a", "b"], True],
        [2, "Two.", None, None, None, None, 4.5, None, None],
    ]
    fields = {"user_id": "007", "year": 2017, "tags": ["a", "b"], "ok": True, "site": "a.org"}
    expected = [
        Document("1", "One.", "1.0", "http://www.a.org/x", "2017-08-05", fields=fields),
        Document("2", "Two.", fields={"year": 4.5}),
    ]
    for name, content in every_format(rows).items():
        assert read(name, content) == (expected, Report()), name
        assert read("download", content) == (expected, Report()), name


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_agree_in_every_format_and_read_back_from_an_export(read, seed):
    pick = random.Random(seed)
    pieces = ["a", "é", "語", ",", ";", "\t", '"', "\n", " ", "|", "007", "comment", "'"]
    names = "title Title headline content site language date_as_written date created url link"
    header = ["text", *pick.sample([*names.split(), "captures", "superseded", "n"], 6)]

    def cell():
        return "x" + "".join(pick.choices(pieces, k=pick.randrange(6))) + "."

    rows = [[cell(), *(pick.choice([None, cell()]) for _ in header[1:])] for _ in range(12)]
    options = {"text_field": "content"} if "content" in header else {}
    results = [read(*file, **options) for file in every_format([header, *rows]).items()]
    documents, report = results[0]
    at = header.index(options.get("text_field", "text"))
    assert [document.text for document in documents] == [row[at] for row in rows if row[at]]
    assert results == [(documents, report)] * 7
    export = ({"id": each.id, "text": each.text} | each.details() for each in documents)
    assert read("export.jsonl", b"\n".join(map(msgspec.json.encode, export)))[0] == documents


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + delimited(csv.reader(io.StringIO(CLEAN)), ";"),
        "Comments\nExported,2020\n\n" + CLEAN,
        "".join(f",{line},,\n,,,\n" for line in CLEAN.splitlines()),
        CLEAN.replace("id,text,date", " ID , Text ,DATE"),
        CLEAN.replace("05,\n", "05\n"),
        CLEAN.replace("\n2,", "\nid,text,date,zip\n2,"),
        CLEAN.replace("2017-08-25", "25.08.2017").replace("2017-08-05", "5.8.2017"),
    ],
)
def test_a_table_as_people_save_it(read, content):
    documents, report = read("a.csv", content)
    assert (documents, report.failed) == (DOCUMENTS, [])


def test_a_row_with_too_many_cells_costs_only_itself(read):
    content = f'id,text\n2,Fine.\n3,a,b\n4,"Two\nlines."\n5,{"x" * 200_000}\n6,5" of snow'
    documents, report = read("a.csv", content)
    assert [len(each.text) for each in documents] == [5, 10, 200_000, 10]
    assert [(place, reason[:14]) for place, reason in failures(report)] == [
        ("line 3", "It has 3 cells")
    ]


def test_a_text_that_opens_with_a_quotation_is_read(read):
    texts = ['"No" is, he said, it.', "Plain, too."]
    assert [each.text for each in read("a.csv", "\n".join(["text", *texts]))[0]] == texts
    documents, report = read("a.csv", 'n,text,stars\n1,"Great" product,5\n2,"Fine, too",4')
    assert ([each.text for each in documents], report.failed) == (
        ["Great product", "Fine, too"],
        [],
    )


def test_tsv_needs_no_quotes(read):
    texts = ['"No" is, he said, it.', '"Open, still', "Plain, too.", '"Last" one']
    documents, report = read("a.tsv", "\n1\t".join(["n\ttext", *texts]))
    assert ([document.text for document in documents], report.failed) == (texts, [])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("Contact,Feedback\nText,Nobody answered\nEmail,Kind", ["Nobody answered", "Kind"]),
        ("Answer\nCall me\nText\nBy letter", ["Call me", "Text", "By letter"]),
        ("Type,Notes\nSpeech,Opening\nMap,Old town", []),
        ("Q1\nCall me\nWrite\nText\nBy letter", []),
        ("Exported on,2020-01-01\nname,comment\nAnn,Kind", ["Kind"]),
        ("Source:,Desk\nname,comment\nAnn,Kind", ["Kind"]),
        ("Comments\nFrom the desk\n\nid,text\n1,Kind", ["Kind"]),
        ("Our survey\nFrom the desk\ntext\nKind", ["Kind"]),
    ],
)
def test_a_cell_of_a_narrow_table_is_not_its_header(read, content, texts):
    documents, report = read("a.csv", content)
    assert ([each.text for each in documents], len(report.failed)) == (texts, not texts)


def test_a_flag_finds_the_header_below_a_title_as_wide(read):
    documents, _ = read("a.csv", "Survey,Desk\nname,comment\nAnn,Kind", text_field="comment")
    assert [each.text for each in documents] == ["Kind"]


def test_stray_quotes_join_no_lines_of_tsv(read):
    texts = ['"Never again', "The wall held.", 'Snow so far: 12"']
    assert [each.text for each in read("a.tsv", "\n1\t".join(["n\ttext", *texts]))[0]] == texts
    texts = ["Two\nlines.", "One.\n\tIndented."]
    content = delimited([["n", "text"], *([1, text] for text in texts)], "\t")
    assert [each.text for each in read("a.tsv", content)[0]] == texts


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("names", ["text", "text n", "n text", "n text stars"])
@pytest.mark.parametrize(
    "cell",
    [
        '"He said "great" and left.\nTwice.\nThen, again"',
        '"He said "great and left.\n\nTwice."',
        '"Fine.\nOne, two; three\nHe said "great", twice\nFour, five, six; seven; eight"',
        '"Never closed\nand, so; on',
    ],
)
def test_reading_stops_at_broken_quotes_and_gives_no_fragment(read, separator, names, cell):
    rows = [
        separator.join(text if name == "text" else "1" for name in names.split())
        for text in ('"Two\nlines."', "Plain.", cell, "After.")
    ]
    documents, report = read("a.csv", "\n".join([names.replace(" ", separator), *rows]))
    assert [each.text for each in documents] == ["Two\nlines.", "Plain."]
    (failure,) = report.failed
    assert failure.source.endswith("a.csv")
    assert failure.reason.startswith("It is not read from line 5 on. That row has a quote")


@pytest.mark.parametrize("separator", ",\t")
def test_reading_stops_at_a_row_that_would_fill_the_memory(read, monkeypatch, separator):
    monkeypatch.setattr("sumlens.indexer.readers.delimited.LONGEST_ROW", 50)
    rows = [["n", "text"], [1, "Fine."], [2, "x" * 50 + separator + "y"], [3, "After."]]
    documents, report = read("a.csv", delimited(rows, separator).replace('"', ""))
    assert [each.text for each in documents] == ["Fine."]
    assert "from line 3 on" in report.failed[0].reason


def test_no_column_is_lost(read):
    content = "id,text,body,tag,tag,,language,product_id\n1,a,b,c,d,e,English,9"
    fields = {"tag": "c", "tag_2": "d", "column_6": "e", "product_id": 9}
    fields["language_as_written"] = "English"
    assert read("a.csv", content)[0] == [Document("1", "a", fields=fields | {"body": "b"})]
    assert read("a.csv", content, text_field="BODY")[0] == [
        Document("1", "b", fields=fields | {"text_2": "a"})
    ]


def test_only_a_rows_own_id_is_taken(read):
    assert read("a.csv", "user_id,review_id,review\n7,8,a")[0][0].id == "8"
    assert read("a.csv", "user_id,post_id,comment\n7,8,a")[0][0].fields == {
        "user_id": 7,
        "post_id": 8,
    }


@pytest.mark.parametrize(
    ("header", "options", "reason"),
    [
        (
            ["n", "words"],
            {},
            'It has no "text" field or column, only: n, words. '
            "Name the one with the text with --text-field.",
        ),
        (
            ["body", "content"],
            {},
            "Its text could be body or content; its columns are: body, content. "
            "Choose one with --text-field.",
        ),
        (
            ["n", "text"],
            {"id_field": "key"},
            "It has no column 'key', only: n, text. Correct --id-field.",
        ),
    ],
)
def test_one_message_a_file_when_columns_are_unclear(read, header, options, reason):
    rows = [header, ["1", "comment"], ["2", "b"]]
    files = every_format(rows)
    files["a.jsonl"] = "\n".join(map(json.dumps, json.loads(files["a.json"])))
    for name, content in files.items():
        assert [failure.reason for failure in read(name, content, **options)[1].failed] == [reason]


@pytest.mark.parametrize(
    ("written", "order", "dates", "notes"),
    [
        (["01/02/2024", "25/02/2024"], None, ["2024-02-01", "2024-02-25"], {}),
        (["02/25/2024", "01/02/2024"], None, ["2024-02-25", "2024-01-02"], {}),
        (["01/02/2024"], "month-first", ["2024-01-02"], {}),
        (["01/02/2024"], None, [None], {EITHER_ORDER: 1}),
        (
            ["25/02/2024", "01/02/2024", "02/25/2024"],
            None,
            ["2024-02-25", None, "2024-02-25"],
            {EITHER_ORDER: 1},
        ),
        (
            ["1/2/24"],
            "day-first",
            [None],
            {"date with a two-digit year (write the year in full)": 1},
        ),
    ],
)
def test_day_and_month_are_not_guessed(read, written, order, dates, notes):
    documents, report = read("a.csv", "\na,".join(["text,date", *written]), date_order=order)
    assert ([document.date for document in documents], report.notes) == (dates, notes)
    kept = [document.fields.get("date_as_written") for document in documents]
    assert kept == [None if day else text for day, text in zip(dates, written, strict=True)]


def test_sheets(read):
    content = workbook(
        Notes=[["Made by us"]],
        One=[["Survey"], [], [None, "id", "text", "date"], [None, 1, "a", datetime(2017, 8, 5, 9)]],
        Empty=[],
        Two=[["id", "text"], [2, "b", "aside"]],
    )
    assert read("a.xlsx", content) == (
        [
            Document("1", "a", date="2017-08-05T09:00:00"),
            Document("2", "b", fields={"column_3": "aside"}),
        ],
        Report(
            skipped={"sheet without a text column": 1}, notes={"row above the header left out": 1}
        ),
    )


def test_shared_strings_with_formatted_runs(read):
    plain = workbook(Data=[])
    main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    part = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    with zipfile.ZipFile(io.BytesIO(plain)) as archive:
        types = archive.read("[Content_Types].xml").decode().replace("</Types>", part)
    rows = "".join(f'<row><c t="s"><v>{number}</v></c></row>' for number in (1, 0))
    changes = {
        "[Content_Types].xml": types,
        "xl/sharedStrings.xml": f"<sst {main}><si><r><t>É_x000D_\n</t></r><r><t>b</t></r></si>"
        "<si><t>text</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {main}><sheetData>{rows}</sheetData></worksheet>",
    }
    assert [document.text for document in read("a.xlsx", repacked(plain, changes))[0]] == ["É\nb"]


def test_a_workbook_that_unpacks_too_far_is_refused(read):
    content = repacked(workbook(Data=[["text"]]), {"xl/sharedStrings.xml": bytes(100 << 20)})
    assert read("a.xlsx", content)[1].failed[0].reason.startswith("It unpacks to over 200 times")


@pytest.mark.parametrize(
    ("name", "content", "kept", "reason"),
    [
        ("a.xlsx", "text\na", 0, "It cannot be read as xlsx (File is not a zip file)"),
        ("a.xls", b"\xd0\xcf\x11\xe0", 0, "It is an old or encrypted workbook"),
        ("a.parquet", "PAR1", 0, "It cannot be read as Parquet"),
        ("a.json", '[{"text": "a"}, {"text": ', 1, "Its JSON cannot be read from record 2 on"),
        ("a.json", '["a", ' + "[" * 1000, 1, "Its JSON cannot be read from record 2 on (it is nes"),
    ],
)
def test_a_damaged_file_gives_its_cause(read, name, content, kept, reason):
    documents, report = read(name, content)
    assert (len(documents), [each.reason[: len(reason)] for each in report.failed]) == (
        kept,
        [reason],
    )


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert failures(read("a.parquet", "")[1]) == [
        ("", "Parquet needs an extra. Install it with: pip install 'sumlens[parquet]'")
    ]


def test_captures():
    record = {"id": "1", "text": "a", "url": "http://a.org", "superseded": True, "replay_url": "x"}
    record["captures"] = ["2018-01-01T02:00:00+02:00", "2017-08-25T10:30:00.5Z"]
    (item,) = read_records([record])
    assert (item.document.captures, item.document.fields) == (
        ["2017-08-25T10:30:00Z", "2018-01-01T00:00:00Z"],
        {"site": "a.org"},
    )


def test_numbers_change_only_where_nothing_is_lost(read):
    content = "text,a,b,c,d,e,date\nx,4.5E+00,NaN,1.10,1E5,\"['p', 'q']\",42972"
    (document,), report = read("a.csv", content)
    fields = {"a": 4.5, "c": "1.10", "d": "1E5", "e": ["p", "q"], "date_as_written": "42972"}
    assert document.fields == fields
    assert list(report.notes) == [
        "date that is a spreadsheet's day number (format the column as dates)"
    ]


def test_line_ends_of_plain_text(read):
    assert read("a.txt", "a\r\nb\rc")[0][0].text == "a\nb\nc"


def test_json_lines_keep_to_the_text_field_they_start_with(read):
    records = [{"meta": 1}, {"body": "a"}, {"description": "b"}, {"body": "c"}]
    documents, report = read("a.jsonl", "\n".join(map(json.dumps, records)))
    assert [document.text for document in documents] == ["a", "c"]
    assert [failure.place for failure in report.failed] == ["line 1", "line 3"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_left_out(read, state):
    content = workbook(Open=[["text"], ["For all"]], Shut=[["text"], ["Private"]])
    book = openpyxl.load_workbook(io.BytesIO(content))
    book["Shut"].sheet_state = state
    book.save(out := io.BytesIO())
    documents, report = read("a.xlsx", out.getvalue())
    assert ([each.text for each in documents], report.skipped) == (["For all"], {"hidden sheet": 1})


QUALTRICS = [
    ["StartDate", "EndDate", "RecordedDate", "ResponseId", "Q2"],
    ["Start Date", "End Date", "Recorded Date", "Response ID", "What went wrong?"],
    [json.dumps({"ImportId": name}) for name in ("startDate", "endDate", "date", "id", "QID2")],
    ["2021-05-31 23:50:00", "2021-06-01 09:00:00", "2021-06-01 09:00:00", "R_1", "Cold tea."],
]
IN_GERMAN = ["Startdatum", "Enddatum", "Aufzeichnungsdatum", "Antwort-ID", "Was ging schief?"]
SURVEY_MONKEY = [
    ["Respondent ID", "Collector ID", "Start Date", "End Date", "Drinks", None, "Q2"],
    [None, None, None, None, "Response", "Other", "Open-Ended Response"],
    [11, 22, "2021-05-31 23:50:00", "2021-06-01 09:00:00", "Tea", "Milk", "Cold tea."],
]


@pytest.mark.parametrize(
    ("rows", "flag"),
    [
        (QUALTRICS, "Q2"),
        (QUALTRICS, "What went wrong?"),
        ([["Our survey"], *QUALTRICS], "Q2"),
        ([*QUALTRICS, *QUALTRICS[:3]], "Q2"),
        ([*QUALTRICS[:2], QUALTRICS[3]], "Q2"),
        ([QUALTRICS[0], IN_GERMAN, QUALTRICS[3]], "Q2"),
        ([QUALTRICS[0], QUALTRICS[3]], "Q2"),
        ([[row[2], row[4]] for row in QUALTRICS], "Q2"),
        (SURVEY_MONKEY, "Q2"),
        ([["Timestamp", "Q2"], ["2021/06/01 9:00:00 a.\xa0m. MESZ", "Cold tea."]], "Q2"),
        ([["Horodateur", "Né le", "Q2"], ["2021-06-01 9:00", "1980-01-02", "Cold tea."]], "Q2"),
    ],
)
def test_a_surveys_header_rows_are_not_answers(read, rows, flag):
    for name, content in (("a.csv", delimited(rows)), ("a.xlsx", workbook(Data=rows))):
        documents, report = read(name, content, text_field=flag)
        answers = [(each.text, each.date) for each in documents]
        assert (answers, report.failed) == ([("Cold tea.", "2021-06-01T09:00:00")], []), name


def test_the_boxes_of_a_survey_question_are_named_after_it(read):
    (document,), _ = read("a.csv", delimited(SURVEY_MONKEY), text_field="Q2")
    assert (document.fields["Drinks"], document.fields["Drinks - Other"]) == ("Tea", "Milk")
    assert read("a.csv", delimited(SURVEY_MONKEY))[0] == []  # "Response" names no column


def test_the_one_column_that_holds_dates_is_the_date(read):
    rows = [["text", "tweet_created", "phone", "version", "street"]]
    rows += [["a", day, 1622548800, "1.2.24", "2021 May Road"] for day in ("1/6/2021", "25/6/2021")]
    for name, content in every_format(rows).items():
        documents, report = read(name, content)
        assert [each.date for each in documents] == ["2021-06-01", "2021-06-25"], name
        assert list(report.notes) == [
            "table dated by its column tweet_created (--date-field names another)"
        ]


def test_dates_that_begin_late_are_found(read):
    assert read("a.csv", "text,sent\n" + "a,\n" * 500 + "a,2021-06-01")[0][-1].date == "2021-06-01"


def test_several_columns_of_dates_are_named(read):
    documents, report = read("a.csv", "text,opened,closed\na,2021-06-01,2021-06-02")
    assert (documents[0].date, list(report.notes)) == (
        None,
        ["undated table with dates in opened, closed (choose one with --date-field)"],
    )


def test_a_document_left_undated_reads_back_so(read):
    (document,), _ = read("a.csv", "id,text,born\n1,a,1980-01-02", date_field="-")
    export = json.dumps({"id": "1", "text": "a"} | document.details())
    assert (document.date, read("a.jsonl", export)[0]) == (None, [document])
