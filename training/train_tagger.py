"""Train a language's tagger, and write it to the language's folder. See docs/tagger.md."""

import argparse
import random
from pathlib import Path

import numpy as np

from sumlens.analysis.languages.folders import DATA, LANGUAGES
from sumlens.analysis.tagging.tagger import COARSE, WEIGHTS, Model, letters_of
from training.fitting import FOR_A_TREEBANK, FOR_MUCH_TEXT, train
from training.sentences import RECASINGS, Sentence, batch_of
from training.spacy_labels import label, read_labels
from training.treebanks import read_treebank, with_foreign_names

HELD_OUT_SHARE, MOST_HELD_OUT = 0.1, 4000  # sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("files", type=Path, nargs="*", help="CoNLL-U files, or texts to label")
    parser.add_argument(
        "--labels", type=Path, help="spaCy's labels; if absent, made from JSON Lines files"
    )
    parser.add_argument("--words", type=int, default=3_000_000, help="the most to label")
    parser.add_argument("--output", type=Path, help="default: in the language's folder")
    args = parser.parse_args()
    if not args.files and not (args.labels and args.labels.exists()):
        parser.error("name the files to learn from")
    if args.labels:
        if not args.labels.exists():
            label(args.files, args.words, args.labels)
        sentences, recipe = list(read_labels(args.labels)), FOR_MUCH_TEXT
    else:
        sentences = [
            with_foreign_names(each) for path in args.files for each in read_treebank(path)
        ]
        recipe = FOR_A_TREEBANK

    random.Random(0).shuffle(sentences)
    print(f"{sum(len(words) for words, _ in sentences):,} tokens", flush=True)
    letters = letters_of(args.language)
    held_out = min(int(HELD_OUT_SHARE * len(sentences)), MOST_HELD_OUT)
    arrays = train(sentences[held_out:], letters, recipe)
    report(Model(arrays, letters), sentences[:held_out])
    if held_out < MOST_HELD_OUT:  # so small a text has none to spare
        arrays = train(sentences, letters, recipe)
    np.savez(args.output or str(DATA / args.language / WEIGHTS), allow_pickle=False, **arrays)


def report(model: Model, held_out: list[Sentence]) -> None:
    coarse = np.array(COARSE)
    casings = {"as written": list} | {name: recase for name, (recase, _) in RECASINGS.items()}
    for name, recase in casings.items():
        forms, form_ids, starts, tags = batch_of([(recase(w), t) for w, t in held_out])
        agreement = np.mean(coarse[model.tag(forms, form_ids, starts)] == coarse[tags])
        print(f"held-out agreement on coarse tags, {name}: {agreement:.2%}")


if __name__ == "__main__":
    main()
