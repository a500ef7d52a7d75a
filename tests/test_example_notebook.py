"""examples/speeches.ipynb, run in a real kernel."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_notebook_runs_and_shows_tables(name, tmp_path, monkeypatch):
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the kernel is this Python
        monkeypatch.setenv(folder, str(tmp_path))
    text = (Path(__file__).parents[1] / "examples/speeches.ipynb").read_text("utf-8")
    assert text.count(r"\"speeches\"") == 1
    notebook = nbformat.reads(text.replace(r"\"speeches\"", rf"\"{name}\""), 4)
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"execute_result"}
    _, summary, _, comparison, *_, by_president = (output.data for output in outputs)
    assert summary["text/plain"].startswith("<Summary: 14 documents")
    assert "Social Security" in summary["text/html"]
    assert "Second rate" in comparison["text/html"]
    assert "Obama" in by_president["text/plain"]
