from copy import deepcopy

import pytest

from sumlens import SumlensError, get_top_sumgrams

DOCUMENTS = [
    {"id": 7, "text": "We had red apples, and then green pears.", "tags": ["fruit"]},
    {"id": "b/2", "text": "Are green pears here, or red apples too?"},
]


def ngrams(report):
    return [gram["ngram"] for gram in report["top_sumgrams"]]


def test_the_report_has_sumgrams_fields_and_the_callers_ids():
    report = get_top_sumgrams(DOCUMENTS, params={"include_postings": True})
    assert {"base_ngram", "top_sumgram_count", "params", "created_at_utc"} <= report.keys()
    gram = report["top_sumgrams"][0]
    assert (gram["ngram"], gram["term_freq"], gram["term_rate"]) == ("green pears", 2, 1.0)
    for entries in (gram["parent_sentences"], gram["postings"], report["ranked_docs"]):
        assert [entry["doc_id"] for entry in entries] == [7, "b/2"]
    assert report["ranked_docs"][0]["doc_details"] == {"id": 7, "tags": ["fruit"]}


def test_the_callers_data_is_unchanged_and_unshared():
    documents, params = deepcopy(DOCUMENTS), {"add_stopwords": ["red"]}
    report = get_top_sumgrams(documents, 2, params)
    report["ranked_docs"][0]["doc_details"]["tags"].clear()
    assert ngrams(report) == ["green pears"]
    assert (documents, params) == (DOCUMENTS, {"add_stopwords": ["red"]})


@pytest.mark.parametrize("extra", [{}, {"id": 1}])
def test_missing_and_repeated_ids_lose_no_document(extra):
    report = get_top_sumgrams([{"text": d["text"]} | extra for d in DOCUMENTS])
    assert [gram["term_freq"] for gram in report["top_sumgrams"]] == [2, 2]


def test_stopwords_may_be_a_string_with_commas():
    assert ngrams(get_top_sumgrams(DOCUMENTS, params={"add_stopwords": "red, green"})) == []


def test_an_option_without_meaning_warns():
    with pytest.warns(UserWarning, match="corenlp_host has no meaning here"):
        assert len(ngrams(get_top_sumgrams(DOCUMENTS, params={"corenlp_host": "x"}))) == 2


def test_no_documents_and_no_text():
    assert get_top_sumgrams([]) == {}
    with pytest.raises(SumlensError, match="has no text"):
        get_top_sumgrams([{"id": 1}])


def test_one_stopword_file_need_not_be_in_a_list(tmp_path):
    (tmp_path / "stop").write_text("flood\n")
    params = {"add_stopwords_file": str(tmp_path / "stop")}
    report = get_top_sumgrams([{"id": 1, "text": "The flood wall held."}], params=params)
    assert report["params"]["add_stopwords"] == ["flood"]
