"""A digest: whole sentences, verbatim, within a budget of words."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import Options, Result, View
from sumlens.text.evidence import Evidence
from sumlens.views.digest import choosers, learning
from sumlens.views.digest.learning import DigestModel
from sumlens.views.digest.pool import Pool

_CHOOSERS = {
    "coverage": choosers.coverage,
    "frequency": choosers.frequency,
    "cluster": choosers.by_cluster,
    "graph": choosers.graph,
}


class DigestOptions(Options, kw_only=True):
    words: Annotated[int, Meta(ge=1, le=5000, description="The most words in all.")] = 100
    method: Annotated[
        Literal["coverage", "frequency", "cluster", "graph", "learned"],
        Meta(description="How sentences are chosen."),
    ] = "coverage"
    model: Annotated[
        DigestModel | None, Meta(description="For `learned`: what `sumlens train digest` wrote.")
    ] = None


class DigestSentence(msgspec.Struct):
    sentence: str
    doc_id: str
    sent_indx: int
    date: str | None


class Digest(Result, kw_only=True):
    sentences: list[DigestSentence]
    words: int
    params: DigestOptions


def digest(subset: Subset, options: DigestOptions) -> Digest:
    if options.method not in (("learned", "coverage") if options.model else _CHOOSERS):
        raise InvalidInput(
            "The method `learned` and a model go together.",
            "Give both or neither. `sumlens train digest` writes a model.",
            "model",
        )
    if options.model:
        options = msgspec.structs.replace(options, method="learned")
    evidence = Evidence.of(subset, options)
    corpus = evidence.corpus
    pool = Pool(corpus, options.words, evidence.stopwords.tokens(corpus), evidence.passages)
    chosen = _chosen(pool, options)
    sentences = [_described(evidence, pool, sentence) for sentence in chosen]
    sentences.sort(key=lambda s: (s.date is None, s.date, s.sent_indx, s.doc_id))
    return Digest(
        subset=evidence.info(),
        sentences=sentences,
        words=int(pool.lengths[chosen].sum()),
        notes=_notes(pool, evidence) if corpus.doc_ids else [],
        params=options,
    )


def _chosen(pool: Pool, options: DigestOptions) -> list[int]:
    """Sentences of the pool's corpus."""
    if not len(pool.candidates):
        return []
    if options.model:
        places = choosers.by_score(pool, learning.scores(pool, options.model))
    else:
        places = _CHOOSERS[options.method](pool)
    chosen: list[int] = pool.candidates[places].tolist()
    return chosen


def _described(evidence: Evidence, pool: Pool, sentence: int) -> DigestSentence:
    corpus = evidence.corpus
    doc, number = int(corpus.sentence_docs[sentence]), int(corpus.source_sentences[sentence])
    date = min(evidence.days(doc), default=None)
    text = corpus.text(pool.prose.lead_ins.text_start[sentence], pool.prose.last[sentence] + 1)
    return DigestSentence(text, corpus.doc_ids[doc], number, date)


def _notes(pool: Pool, evidence: Evidence) -> list[str]:
    if not pool.prose.word_counts[pool.own].any():
        return ["The documents have no sentences of their own to choose from."]
    if not len(pool.candidates):
        return [f"No whole sentence fits in {pool.budget} words. Allow more with `words`."]
    if evidence.subset.search_terms and not pool.on_query.any():
        return ["No sentence has a content word of `q`, so the digest does not lean toward it."]
    return []


def tables(result: Digest) -> list[Table]:
    rows = [(s.sentence, s.date, s.doc_id) for s in result.sentences]
    return [Table("Digest", ("Sentence", "Date", "Document"), rows)]


VIEW = View(DigestOptions, Digest, digest, tables, estimates=("sentences",))
