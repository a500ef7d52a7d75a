"""What each field is like, as a table."""

import msgspec

from sumlens.model.table import Table
from sumlens.model.view import Listing
from sumlens.store.subsets.fields import Fields, FieldsOptions, describe_fields


def tables(result: Fields) -> list[Table]:
    columns = "Field", "Documents", "Distinct", "Unique", "Numeric", "Least", "Greatest"
    rows = [msgspec.structs.astuple(info) for info in result.fields]
    return [Table("Fields", columns, rows)]


VIEW = Listing(FieldsOptions, Fields, describe_fields, tables)
