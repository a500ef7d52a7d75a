import pytest

from sumlens.indexer.dates import read_date


@pytest.mark.parametrize(
    ("written", "date"),
    [
        (2017, "2017"),
        ("2017-08", "2017-08"),
        ("20170825", "2017-08-25"),
        ("2017-08-25T10:30:00Z", "2017-08-25T10:30:00+00:00"),
        ("2017/08/05", "2017-08-05"),
        ("August 25, 2017", "2017-08-25"),
        ("August 2017", "2017-08"),
        ("Fri, 25 Aug 2017 10:30:00 EST", "2017-08-25"),
        ("25/08/2017", "2017-08-25"),
        ("05/08/2017", None),
        ("August 25", None),
        ("2017-02-30", None),
        ("2017-13", None),
        ("1503657000", None),
        ("9" * 70, None),
        ("soon", None),
    ],
)
def test_a_date_is_read_without_guessing(written, date):
    assert read_date(written) == date
