"""`sumlens summarize` in the place of the `sumgram` command."""

import gzip
import json
import tarfile

import pytest
from click.testing import CliRunner

from sumlens.cli import main

TEXTS = [
    "We had red apples, green pears, and then ripe plums.",
    "Are ripe plums here, or green pears, or red apples too?",
]
FRUIT = [("green pears", 2), ("red apples", 2), ("ripe plums", 2)]


def run(*arguments, **options):
    arguments = ["summarize", *map(str, arguments)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)


def counts(output):
    return [(gram["ngram"], gram["term_freq"]) for gram in json.loads(output)["top_sumgrams"]]


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "texts").mkdir()
    for number, text in enumerate(TEXTS):
        (path / f"{number}.txt").write_text(text)
    return path


@pytest.mark.parametrize(("suffix", "mode"), [("tar", "w"), ("tar.gz", "w:gz")])
def test_tar_files(folder, tmp_path, suffix, mode):
    with tarfile.open(path := tmp_path / f"texts.{suffix}", mode) as archive:
        archive.add(folder, "texts")
    assert counts(run(path, "--json").stdout) == FRUIT


def test_a_gzipped_text_beside_a_plain_one(folder, tmp_path):
    (path := tmp_path / "1.txt.gz").write_bytes(gzip.compress(TEXTS[1].encode()))
    assert counts(run(folder / "0.txt", path, "--json").stdout) == FRUIT


def test_stdin_has_one_document_a_line():
    assert counts(run("-", "--json", input="\n".join(TEXTS)).stdout) == FRUIT


def test_stopwords_run_up_to_the_next_flag(folder):
    assert counts(run(folder, "--add-stopwords", "red", "ripe plums", "--json").stdout) == FRUIT[:1]


def test_stopwords_from_a_file(folder, tmp_path):
    (path := tmp_path / "stop.txt").write_text("red\n\ngreen\n")
    assert counts(run(folder, "--add-stopwords", path, "--json").stdout) == FRUIT[2:]


def test_a_missing_stopword_file_is_named(folder):
    result = run(folder, "--add-stopwords", "absent.txt")
    assert result.exit_code == 2
    assert "absent.txt" in result.stderr


def test_output_goes_to_a_file_and_the_title_heads_the_table(folder, tmp_path):
    result = run(folder, "-o", path := tmp_path / "out.json", "--pretty-print", "--title", "Fruit")
    assert counts(path.read_text()) == FRUIT
    assert path.read_text().startswith("{\n")
    assert result.stdout.split()[0] == "Fruit"


@pytest.mark.parametrize("flag", ["--corenlp-host", "--corenlp-port", "--ngram-printing-mw"])
def test_a_flag_without_meaning_says_so(folder, flag):
    result = run(folder, flag, "9", "--json")
    assert counts(result.stdout) == FRUIT
    assert f"{flag} has no meaning here" in result.stderr
