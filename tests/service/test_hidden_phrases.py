TEXTS = ["Wheat fell again", "The ferry sank there", "Snow shut it", "Brewers moved north"]
BODY = {"documents": [f"{text} in the night. Enlarge this image." for text in TEXTS]}


def test_the_hidden_phrases_are_a_table(client):
    header = client.post("/v1/summary?format=csv", json=BODY).headers["Sumlens-Hidden"]
    assert header == "count=1, table=3"
    table = client.post("/v1/summary?format=csv&table=3", json=BODY).text
    assert table.lstrip("\ufeff").splitlines() == ["Phrase", "enlarge this image"]
