"""Which sentence tells an event."""

import pytest
from planted import day, flat

import sumlens

REPORT = "Water burst through the Riverton Dam on Monday and flooded farms along the lower valley."
ASIDES = {
    "a guess": "Water could burst through the Riverton Dam and might flood farms along the valley.",
    "a question": "Did water burst through the Riverton Dam and flood farms along the valley?",
    "a state": "The Riverton Dam is a wall of water above the flooded farms of the lower valley.",
    "an angle": "Celebrity chef Anna Vogel baked enormous saffron pastries near the Riverton Dam.",
}
OTHERS = [
    "Farms flooded below the Riverton Dam.",
    "The Riverton Dam burst.",
    "Water from the Riverton Dam filled the valley.",
    "We left the lower valley by the Riverton Dam.",
]


@pytest.mark.parametrize("aside", ASIDES)
def test_a_report_is_chosen_before_an_earlier_aside(aside):
    texts = [ASIDES[aside], *OTHERS, *(f"{text} So sad." for text in OTHERS), REPORT]
    story = [{"text": text, "date": day(20 + at // 5)} for at, text in enumerate(texts)]
    (event,) = sumlens.events(flat(range(60)) + story).events
    assert event.sentence.sentence == REPORT
