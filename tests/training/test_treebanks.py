from sumlens.analysis.tagging.tagger import CASES, COARSE, Model, letters_of
from training.fitting import FOR_A_TREEBANK, train
from training.sentences import batch_of
from training.treebanks import read_treebank

ROWS = """
1 L' DET _ SpaceAfter=No
2 ex ADJ _ SpaceAfter=No
3 - PUNCT _ SpaceAfter=No
4 roi NOUN Number=Sing _
5-6 du _ _ _
5 de ADP _ _
6 le DET _ _
7 pays NOUN Case=Gen _
7.1 est AUX _ _
8 dort VERB VerbForm=Fin SpaceAfter=No
9 -il PRON _ SpaceAfter=No
10 ? PUNCT _ _
"""


def treebank(tmp_path):
    rows = map(str.split, ROWS.strip().splitlines())
    lines = [
        f"{n}\t{form}\t_\t{tag}\t_\t{more}\t_\t_\t_\t{misc}\n" for n, form, tag, more, misc in rows
    ]
    (path := tmp_path / "fr.conllu").write_text("# text\n" + "".join(lines), "utf-8")
    return list(read_treebank(path))


def test_a_treebank_is_cut_into_our_tokens(tmp_path):
    ((forms, tags),) = treebank(tmp_path)
    assert forms == ["L'", "ex-roi", "du", "pays", "dort-il", "?"]
    assert " ".join(COARSE[tag] + CASES[tag] for tag in tags) == "DET NOUN ADP NOUNGen VERB PUNCT"


def test_a_trained_model_tags_what_it_learned(tmp_path):
    sentences, letters = treebank(tmp_path) * 16, letters_of("fr")
    model = Model(train(sentences, letters, FOR_A_TREEBANK), letters)
    *text, tags = batch_of(sentences[:1])
    assert model.tag(*text).tolist() == tags.tolist()
