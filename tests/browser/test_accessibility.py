import pytest
from axe_playwright_python.sync_playwright import Axe

VIEWS = "keyphrases collocations clusters topics events compare breakdown documents audit".split()
STATES = [
    {},
    {"inspect": "red cross", "beside": "world series", "side": "first"},
    {"read": "story-0", "mark": "red cross"},
    *({"view": view} for view in VIEWS),
]
AXE = Axe()


@pytest.mark.parametrize("state", STATES, ids=lambda state: "".join(state.values()) or "phrases")
def test_axe_finds_no_serious_fault(page, visit, stories, state):
    visit(stories, filter="site:a.example", **state)
    faults = []
    for scheme, width in [("light", 1280), ("dark", 375)]:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size({"width": width, "height": 800})
        faults += [
            (scheme, rule["id"], node["html"], node["failureSummary"])
            for rule in AXE.run(page).response["violations"]
            for node in rule["nodes"]
            if rule["impact"] in ("serious", "critical")
        ]
    assert faults == []
