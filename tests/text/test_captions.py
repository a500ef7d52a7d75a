import pytest

import sumlens

REPORT = [
    "The storm flooded the harbour district and closed the coast road for days.",
    "Engineers said the harbour district would need a new sea wall before winter.",
    "Fishing crews lost their boats when the storm broke over the old pier.",
]


def test_slides_and_captions_come_last():
    slides = [
        f"Photo {n} of 9 The storm flooded harbour district street {n * 7}." for n in range(1, 6)
    ]
    caption = "A man walks through the harbour district beside the coast road."
    text = "\n".join([REPORT[0], *slides, caption, *REPORT[1:]])
    chosen = sumlens.digest([text], words=13).sentences
    assert [each.sentence in REPORT for each in chosen] == [True]


def test_a_digest_quotes_no_encoded_data():
    text = f"The storm flooded the harbour {'QUJD' * 5000} district. {REPORT[1]}"
    assert [each.sentence for each in sumlens.digest([text]).sentences] == [REPORT[1]]


@pytest.mark.parametrize("frame", ["However, the {}.", "“The {}.”"])
def test_a_sentence_that_leans_on_the_one_before_comes_later(frame):
    leaning = frame.format("storm flooded the harbour district and the sea wall")
    ranked = sumlens.summarize([leaning, REPORT[1]], sentences_rank_count=1).ranked_sentences
    assert [each.sentence for each in ranked] == [REPORT[1]]
