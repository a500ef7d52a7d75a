"""Choose the sentence that is most typical of each cluster."""

import numpy as np

from sumlens.analysis.arrays import distinct, run_heads, sums_by
from sumlens.views.clusters.labelling import Labelled
from sumlens.views.clusters.phrases import Phrases
from sumlens.views.clusters.reading import Reading
from sumlens.views.clusters.vectors import Vectors

_USUAL_WORDS = 15  # added to a sentence's length, or the shortest would win
_HAS_LABEL, _HAS_SEARCH = 3, 1.5
_AWKWARD = 0.7  # for each mark of `Prose.awkwardness`
_LAST_RESORT = 0.1  # a title, or a template's sentence


def typical_sentences(
    reading: Reading, vectors: Vectors, phrases: Phrases, groups: list[Labelled]
) -> list[int]:
    """It has the label and its cluster's weightiest words, and reads well alone."""
    corpus, prose, boilerplate = reading.corpus, reading.prose, reading.boilerplate
    group_of = np.full(len(corpus.doc_ids), len(groups))
    for place, group in enumerate(groups):
        group_of[group.docs] = place
    sentence_groups = group_of[corpus.sentence_docs]

    cells, width = vectors.rows.tocoo(), vectors.rows.shape[1]
    centres = sums_by(
        group_of[cells.row] * width + cells.col, cells.data, (len(groups) + 1) * width
    )
    sentences, stems = np.divmod(
        distinct(corpus.sentence_of[vectors.tokens] * width + vectors.stems), max(width, 1)
    )
    weights = centres[sentence_groups[sentences] * width + stems]
    merit = sums_by(sentences, weights, len(sentence_groups))
    merit /= np.sqrt(prose.word_counts + _USUAL_WORDS)

    uses = phrases.spans.of_owners(np.array([group.label for group in groups]))
    labelled = corpus.sentence_of[uses.start]
    merit[distinct(labelled[sentence_groups[labelled] == uses.owner])] *= _HAS_LABEL
    merit[prose.count(reading.searched) > 0] *= _HAS_SEARCH
    merit *= _AWKWARD ** prose.awkwardness()
    merit[reading.in_title[prose.first] | (boilerplate.sentences if boilerplate else False)] *= (
        _LAST_RESORT
    )
    order = np.lexsort((-merit.round(9), sentence_groups))
    best: list[int] = order[run_heads(sentence_groups[order])][: len(groups)].tolist()
    return best
