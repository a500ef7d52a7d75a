"""The peer of each view, as its users call it."""

import multiprocessing
import re
from collections.abc import Callable
from typing import Any

import yake
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from harness import TOP, seconds
from nltk.tokenize import PunktSentenceTokenizer
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sumgram.sumgram import get_top_sumgrams
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

Texts = list[str]


def sumgrams(texts: Texts, top: int = TOP) -> dict[str, Any]:
    documents = [{"id": place, "text": text} for place, text in enumerate(texts)]
    return get_top_sumgrams(documents, 2, {"top_sumgram_count": top})


class _SumyTokenizer:
    """sumy's own needs NLTK's downloaded data; Punkt also works untrained."""

    language = "english"
    to_sentences = staticmethod(PunktSentenceTokenizer().tokenize)
    to_words = staticmethod(re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)


def lexrank(texts: Texts) -> str:
    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    parser = PlaintextParser.from_string("\n\n".join(texts), _SumyTokenizer())
    return " ".join(map(str, summarizer(parser.document, 5)))  # scored on its first 100 words


def yake_extractor(top: int = TOP, language: str = "en") -> Callable[[Texts], Texts]:
    extractor = yake.KeywordExtractor(lan=language, top=top)
    return lambda texts: [phrase for phrase, _ in extractor.extract_keywords("\n\n".join(texts))]


def tokenized(texts: Texts) -> list[Texts]:
    return [re.findall(r"\w+", text.lower()) for text in texts]


def gensim_phrases(tokens: list[Texts]) -> dict[str, float]:
    return Phrases(
        tokens, 10, 0.5, scoring="npmi", connector_words=ENGLISH_CONNECTOR_WORDS
    ).export_phrases()


def lda_vectorizer() -> CountVectorizer:
    return CountVectorizer(stop_words="english", min_df=5, max_df=0.5)


def lda_topics(counts: Any, topics: int, seed: int = 0) -> list[int]:
    model = LatentDirichletAllocation(topics, random_state=seed)
    return model.fit_transform(counts).argmax(axis=1).tolist()


def seconds_within(limit: float, job: Callable[[Texts], object], texts: Texts) -> float | None:
    """None if it takes longer. A process of its own can be ended."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=lambda: theirs.send(seconds(job, texts)))
    process.start()
    theirs.close()  # so that a peer's crash is an error, not a long time
    try:
        return ours.recv() if ours.poll(limit) else None
    finally:
        process.kill()
        process.join()
