"""A digest: whole sentences, verbatim, within a budget of words."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from sumlens.errors import InvalidInput
from sumlens.methods.digest import choosers, learning
from sumlens.methods.digest.learning import DigestModel
from sumlens.methods.digest.pool import Pool
from sumlens.methods.evidence import Evidence
from sumlens.methods.method import Method, Options, Result, Table
from sumlens.subset import Subset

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
    q: Annotated[
        str,
        Meta(
            max_length=2000, description="Words to lean toward. In a collection, also the search."
        ),
    ] = ""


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
    evidence = Evidence.of(subset, options)
    corpus = evidence.corpus
    pool = Pool(corpus, options.words, options.q)
    chosen, notes = [], []
    if len(pool.candidates):
        if options.model:
            places = choosers.by_score(pool, learning.scores(pool, options.model))
        else:
            places = _CHOOSERS[options.method](pool)
        chosen = pool.candidates[places].tolist()
    elif len(corpus):
        notes.append(f"No whole sentence fits in {options.words} words. Allow more with `words`.")
    sentences = []
    for sentence in chosen:
        doc = int(corpus.sentence_docs[sentence])
        date = next(iter(evidence.days(doc)), None)
        number = int(corpus.sentence_numbers[sentence])
        sentences.append(
            DigestSentence(corpus.sentence(sentence), corpus.doc_ids[doc], number, date)
        )
    sentences.sort(key=lambda s: (s.date is None, s.date, s.sent_indx, s.doc_id))
    return Digest(
        subset=evidence.info(),
        sentences=sentences,
        words=int(pool.lengths[chosen].sum()),
        notes=notes,
        params=options,
    )


def tables(result: Digest) -> list[Table]:
    rows = [(s.sentence, s.date or "", s.doc_id) for s in result.sentences]
    return [Table("Digest", ("Sentence", "Date", "Document"), rows)]


METHOD = Method(DigestOptions, Digest, digest, tables, estimates=("sentences",))
