import pytest

import sumlens

SIZES = {"2001": 1, "2002": 3, "2004": 2, "2007": 4, "2009": 1}
RECORDS = [
    {"id": f"{year}-{n}", "text": "The flood wall held.", "date": year, "desk": f"desk {year}"}
    for year, size in SIZES.items()
    for n in range(size)
]


@pytest.fixture(scope="module", params=["in memory", "indexed"])
def source(request, new_name):
    if request.param == "in memory":
        return {"documents": RECORDS}
    sumlens.index(name := new_name(), documents=RECORDS)
    return {"collection": name}


@pytest.mark.parametrize(
    ("options", "pages"),
    [
        ({"by": "year"}, ["2002 2007", "2001 2004", "2009", ""]),
        ({"by": "year", "order": "value"}, ["2001 2002", "2004 2007", "2009", ""]),
        ({"by": "desk", "order": "value"}, ["2001 2002", "2004 2007", "2009", ""]),
        ({"by": "desk"}, ["2007 2002", "2004 2001", "2009", ""]),
    ],
)
def test_the_pages_hold_each_group_once(source, options, pages):
    for page, expected in enumerate(pages, 1):
        result = sumlens.breakdown(**source, **options, groups=2, page=page)
        assert [group.value[-4:] for group in result.groups] == expected.split()
        assert result.group_count == len(SIZES)


def test_a_lone_group_says_that_it_cannot_be_distinctive():
    result = sumlens.breakdown(RECORDS[1:4], by="year", rank="distinctive")
    assert result.notes == [
        "Every document is in 2002, so it has no rest to differ from. "
        "Its frequent phrases are shown instead."
    ]
