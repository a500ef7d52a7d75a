"""Query DSL for a search."""

from sumlens.analysis.invisible import visible
from sumlens.analysis.shingles import phrase_terms
from sumlens.analysis.tokenizer import UNSPACED, words_of
from sumlens.model.search import AllOf, AnyOf, Not, Search, Text, parse_search
from sumlens.store.client.cluster import Json
from sumlens.store.query.layout import Layout


def search_in(q: str, layout: Layout) -> AllOf:
    # Someone else's analyzer may keep invisible marks, or part words at them.
    return parse_search(visible(q) if layout.own else q)


def search_query(search: Search, layout: Layout) -> Json:
    if isinstance(search, Text):
        return (_prefix if search.prefix else text_match)(search.text, layout)
    if isinstance(search, Not):
        return {"bool": {"must_not": search_query(search.part, layout)}}
    clauses = [search_query(part, layout) for part in search.parts]
    if isinstance(search, AnyOf):
        return {"bool": {"should": clauses}}
    if layout.own or len(clauses) == 1:
        return {"bool": {"must": clauses}}
    # Someone else's analyzer may drop stopwords. They are skipped, unless nothing else is asked.
    texts = [
        part.text if isinstance(part, Text) and not part.prefix else "" for part in search.parts
    ]
    must = [
        _unless_dropped(text, layout) if text else clause
        for text, clause in zip(texts, clauses, strict=True)
    ]
    return {"bool": {"must": must, "filter": [{"bool": {"should": clauses}}] if all(texts) else []}}


def text_match(text: str, layout: Layout) -> Json:
    clauses = [field.query("match_phrase", text) for field in layout.searched]
    # The standard tokenizer leaves Thai in one piece.
    if layout.own and layout.searched[0].path == "text" and UNSPACED.search(text):
        clauses.append({"match_phrase": {"words": phrase_terms(words_of(text))}})
    return {"bool": {"should": clauses}}


def _unless_dropped(text: str, layout: Layout) -> Json:
    body, *others = layout.searched
    lenient = body.query("match_phrase", {"query": text, "zero_terms_query": "all"})
    return {"bool": {"should": [lenient, *(field.query("match_phrase", text) for field in others)]}}


def _prefix(stem: str, layout: Layout) -> Json:
    # Unlike `prefix`, this passes the stem through the analyzer. It holds no operator.
    clauses = [
        field.within({"simple_query_string": {"query": f"{stem}*", "fields": [field.path]}})
        if stem.isalnum()
        else field.query("match_phrase_prefix", stem)
        for field in layout.searched
    ]
    return {"bool": {"should": clauses}}
