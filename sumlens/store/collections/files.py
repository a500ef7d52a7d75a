"""What the indexer needs of a collection to follow its files from run to run."""

from collections.abc import Iterator, Sequence

from sumlens.model.document import Document
from sumlens.store.client.cluster import pages
from sumlens.store.collections.hits import document_of
from sumlens.store.collections.removing import remove_document
from sumlens.store.collections.shelf import IndexedShelf
from sumlens.store.collections.writing import delete_many, with_retries


class FileShelf(IndexedShelf):
    def has_format_1_rows(self) -> bool:
        body = {"query": {"exists": {"field": "text_key"}}, "size": 1, "stored_fields": "_none_"}
        return bool(with_retries(lambda: self._collection.search(body))["hits"]["hits"])

    def format_1_rows(self, text_keys: Sequence[str]) -> Iterator[Document]:
        body = {"query": {"terms": {"text_key": text_keys}}, "sort": ["id"], "size": 500}
        for hits in pages(self._collection.search, body) if text_keys else ():
            yield from map(document_of, hits)

    def remove(self, doc_ids: Sequence[str]) -> None:
        captured = [i for i, document in self.documents(doc_ids).items() if document.page]
        for doc_id in captured:  # its page must choose its newest version again
            remove_document(self._collection, doc_id)
        delete_many(self._collection.cluster, self._collection.alias, {*doc_ids} - {*captured})
