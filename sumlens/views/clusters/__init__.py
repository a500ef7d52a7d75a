"""Clusters: the different things among some documents, each with a label and its documents."""

from itertools import islice

from sumlens.analysis.lexicon import unlisted_languages
from sumlens.model.subset import Subset
from sumlens.model.table import Table
from sumlens.model.view import SubsetInfo, View
from sumlens.text.copies import original_documents
from sumlens.views.clusters.labelling import Labelled, Labelling
from sumlens.views.clusters.models import Cluster, Clusters, ClustersOptions
from sumlens.views.clusters.phrases import Phrases
from sumlens.views.clusters.reading import Reading, read
from sumlens.views.clusters.sentences import typical_sentences
from sumlens.views.clusters.vectors import Vectors, vectors_of

_OTHERS = "(other)"
_NOTHING = "There are no documents, so there are no clusters."


def clusters(subset: Subset, options: ClustersOptions) -> Clusters:
    if not subset.extent.documents:
        info, notes = SubsetInfo.of(subset.extent, 0, "documents"), [_NOTHING]
        return Clusters(subset=info, notes=notes, params=options)
    reading = read(subset, options)
    found = _clusters_in(reading, options.count) if len(reading.corpus) else []
    doc_ids = reading.corpus.doc_ids + reading.junk_ids
    clustered = {doc_id for cluster in found for doc_id in cluster.doc_ids}
    result = Clusters(
        subset=SubsetInfo.of(subset.extent, len(doc_ids), "documents"),
        grouped=len(doc_ids),
        clusters=found,
        other_doc_ids=sorted(set(doc_ids) - clustered),
        params=options,
    )
    result.subset.unlisted_languages = unlisted_languages(reading.corpus.languages)
    result.notes = _notes(result, subset, options)
    return result


def _clusters_in(reading: Reading, count: int | None) -> list[Cluster]:
    vectors, phrases = vectors_of(reading), Phrases(reading)
    labelling = Labelling(phrases, vectors.rows, original_documents(reading.corpus))
    groups = labelling.given(count) if count else labelling.found()
    return _described(groups, reading, vectors, phrases) if groups else []


def _described(
    groups: list[Labelled], reading: Reading, vectors: Vectors, phrases: Phrases
) -> list[Cluster]:
    corpus = reading.corpus
    spellings = iter(
        phrases.spelled([p for group in groups for p in (group.label, *group.phrases)])
    )
    sentences = typical_sentences(reading, vectors, phrases, groups)
    return [
        Cluster(
            label=next(spellings),
            documents=len(group.docs),
            with_label=int(phrases.documents(group.label)[group.docs].sum()),
            phrases=list(islice(spellings, len(group.phrases))),
            sentence=corpus.sentence(sentence),
            sentence_doc_id=corpus.doc_ids[corpus.sentence_docs[sentence]],
            doc_ids=[corpus.doc_ids[doc] for doc in group.docs.tolist()],
        )
        for group, sentence in zip(groups, sentences, strict=True)
    ]


def _notes(result: Clusters, subset: Subset, options: ClustersOptions) -> list[str]:
    notes, total, made = [], result.subset.documents, len(result.clusters)
    if result.grouped < total:
        which = "the best hits" if subset.search_terms else "a sample"
        notes.append(f"Grouped {result.grouped:,} of the {total:,} documents: {which}.")
    if left_out := result.subset.left_out:
        notes.append(f"Left out, as they have no text or were replaced: {left_out:,}.")
    if result.grouped == 1:
        notes.append("One document cannot be grouped.")
    elif not made:
        notes.append("No phrase sets a group of these documents apart from the others.")
    elif options.count and made < options.count:
        notes.append(f"The documents form only {made} of the {options.count} clusters.")
    elif result.clusters[0].documents == result.grouped and not options.count:
        notes.append("The documents are all alike, so they form one cluster.")
    if weak := [c.label for c in result.clusters if 2 * c.with_label <= c.documents]:
        notes.append(
            f"With this count, some labels fit half their cluster or less: {', '.join(weak)}."
        )
    return notes


def tables(result: Clusters) -> list[Table]:
    rows = [(c.label, c.documents, ", ".join(c.phrases), c.sentence) for c in result.clusters]
    members = [(c.label, doc_id) for c in result.clusters for doc_id in c.doc_ids]
    if result.other_doc_ids:
        rows.append((_OTHERS, len(result.other_doc_ids), "", ""))
        members += [(_OTHERS, doc_id) for doc_id in result.other_doc_ids]
    return [
        Table("Clusters", ("Label", "Documents", "Phrases", "Sentence"), rows),
        Table("Members", ("Label", "Id"), members, shown=0),
    ]


VIEW = View(
    ClustersOptions,
    Clusters,
    clusters,
    tables,
    estimates=("clusters", "other_doc_ids"),
    counts_all=False,
    title_suffices=True,
)
