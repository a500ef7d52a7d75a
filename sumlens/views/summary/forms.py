"""Show each row in its dictionary form, with its other case forms as variants."""

from msgspec.structs import replace

from sumlens.analysis.corpus import Phrase
from sumlens.analysis.matching import Spans
from sumlens.text.evidence import Evidence
from sumlens.text.inflections import in_dictionary_form
from sumlens.text.voting import elect_words, tally
from sumlens.views.summary.candidate import Candidate, words_of_each
from sumlens.views.summary.counting import Counter
from sumlens.views.summary.rankings import ByCount


def with_case_forms(
    rows: list[Candidate], evidence: Evidence, counter: Counter, ranking: ByCount
) -> list[Candidate]:
    """A row keeps its score. Its count is that of the form which it shows."""
    if not (rows and evidence.inflections.present):
        return rows
    corpus = evidence.corpus
    spans = evidence.find_inflected(words_of_each(rows))
    shown = elect_words(corpus, in_dictionary_form(corpus, spans), evidence.voters).winners
    forms = [_forms(evidence, own) for own in spans.by_owner()]
    counter.count(words for each in forms for words in each)

    def respelled(row: Candidate, words: Phrase, others: set[Phrase]) -> Candidate:
        variants = sorted(
            others.union(row.variants) - {words}, key=lambda v: (-counter.phrases[v], v)
        )
        row = row.glued(words, "inflection")
        declined = tuple(variant for variant in variants if variant in others)
        return replace(
            row, count=counter.phrases[words], variants=tuple(variants), case_forms=declined
        )

    # Two rows may be forms of one phrase if they come from different rounds.
    distinct: dict[Phrase, Candidate] = {}
    for place, row in enumerate(rows):
        words = shown[place].version
        distinct.setdefault(words, respelled(row, words, forms[place]))
    ranking.ranked(list(distinct.values()))  # so that it has counted what `shares` reports
    return list(distinct.values())


def _forms(evidence: Evidence, spans: Spans) -> set[Phrase]:
    examples = tally(spans, evidence.corpus.token_hashes.take, evidence.voters).firsts
    places = map(slice, spans.start[examples].tolist(), spans.end[examples].tolist())
    return set(map(evidence.corpus.phrase, places))
