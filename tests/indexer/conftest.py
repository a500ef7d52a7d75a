"""Read bytes as a file of some name, without a collection."""

import msgspec
import pytest

from sumlens.indexer.items import Read
from sumlens.indexer.options import ReadOptions
from sumlens.indexer.report import Report
from sumlens.indexer.sources.walking import read_sources


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        documents, report = [], Report()
        for item in read_sources([str(path)], ReadOptions(**options)):
            documents.append(item.document) if isinstance(item, Read) else report.record(item)
        return documents, msgspec.structs.replace(report, skipped_in={})  # to compare formats

    return read
