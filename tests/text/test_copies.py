import random

import pytest
from local_news import ARTICLES

from sumlens.analysis.pipeline import analyze_documents
from sumlens.model.document import Document
from sumlens.text.copies import original_documents

STORY = " ".join(ARTICLES[:4])
VERSE = (
    "Grey harbour\n\nLate boats\n\nCold rain on slate\n\nGulls over nets\n\nOne lamp lit\n\nNo wind"
)


def originals(texts):
    documents = [Document(str(place), text) for place, text in enumerate(texts)]
    return original_documents(analyze_documents(documents)).tolist()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([STORY, ARTICLES[5], STORY.upper()], [True, True, False]),
        ([f"Home\n\n{STORY}", f"Sport\n\nWeather\n\n{STORY} Follow us for more."], [True, False]),
        ([VERSE, VERSE], [True, False]),
        ([STORY, f"{ARTICLES[0]} {ARTICLES[5]}"], [True, True]),
        ([f"{article} Sign up for our daily newsletter." for article in ARTICLES[:2]], [True] * 2),
        (["Long wait times."] * 3, [True] * 3),
        (["The parking lot was full when we came."] * 2, [True] * 2),
        (["", STORY, ""], [True] * 3),
        ([""], [True]),
        ([], []),
    ],
)
def test_only_later_copies_of_a_text_are_not_originals(texts, expected):
    assert originals(texts) == expected


def test_each_text_keeps_its_first_copy_in_any_order():
    texts = random.Random(1).choices(ARTICLES, k=40)
    assert originals(texts) == [text not in texts[:place] for place, text in enumerate(texts)]
