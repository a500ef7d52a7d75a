"""The commands that list and count a subset of a collection."""

from typing import Any

import click

from sumlens.cli.answers import Wanted, answer_options, give_answer
from sumlens.cli.flags import files_of_flags, flags_for, given_values
from sumlens.cli.output import tell
from sumlens.cli.saving import STANDARD_STREAM, check_output, saving
from sumlens.model.spreadsheet import csv_pieces
from sumlens.runner import ask_by_name, collection_models, is_whole_list, list_by_name
from sumlens.views import Registration


def command_for(registration: Registration) -> click.Command:
    view = registration.load()
    models = collection_models(view)

    @click.command(registration.command, help=registration.help)
    @click.option("-c", "--collection", metavar="NAME", required=True, help="A collection.")
    @answer_options
    def command(collection: str, **flags: Any) -> None:
        wanted = Wanted.taken_from(flags)
        values = given_values(flags, *models)
        if wanted.output:
            check_output(wanted.output, files_of_flags(click.get_current_context()))
        if wanted.exports_csv and not wanted.as_json and is_whole_list(view, values):
            parts = list_by_name(view, collection, values)
            with saving(wanted.output or STANDARD_STREAM) as file:
                file.writelines(csv_pieces(part.table(wanted.table) for part in parts))
            return
        result = ask_by_name(view, collection, values)
        give_answer(result, wanted)
        if view.paged and result.total > result.size and not (wanted.as_json or wanted.as_csv):
            tell(f"This is page {result.page}. Without --size and --page, --csv gives all.")

    command.params += flags_for(*models)
    return command
