"""Distils the English word vectors in chromesearch/text/vectors.npz. docs/passages.md gives the method.

    pip install sentence-transformers pystemmer && python tools/train_word_vectors.py

It downloads the teacher and a second vocabulary from huggingface.co, and takes about a minute on one core.
"""

import re
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from Stemmer import Stemmer
from transformers import AutoTokenizer

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"  # Apache-2.0
WEB_VOCABULARY = "openai-community/gpt2"  # MIT; it has words such as "timeout" and "dataset", which the teacher splits
DIMENSIONS = 80  # more rank no better
OUT = Path(__file__).parents[1] / "chromesearch/text/vectors.npz"


def commonest_forms() -> dict[str, str]:
    """A word for each stem, commonest first. Both tokenisers number their words roughly by frequency."""
    places: dict[str, float] = {}
    for name, pattern in ((TEACHER, "([a-z]{2,})"), (WEB_VOCABULARY, "Ġ([a-z]{3,})")):
        vocabulary = AutoTokenizer.from_pretrained(name).get_vocab()
        words = [
            found[1] for token in sorted(vocabulary, key=vocabulary.get) if (found := re.fullmatch(pattern, token))
        ]
        for place, word in enumerate(words):
            places[word] = min(places.get(word, 1), place / len(words))
    stemmer, forms = Stemmer("english"), dict[str, str]()
    for word in sorted(places, key=places.__getitem__):
        forms.setdefault(stemmer.stemWord(word), word)
    return forms


def main() -> None:
    forms = commonest_forms()
    vectors = SentenceTransformer(TEACHER).encode(list(forms.values()), batch_size=256)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.svd(vectors, full_matrices=False).Vh[:DIMENSIONS].T
    vectors *= 127 / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(OUT, stems=" ".join(forms).encode(), vectors=vectors.round().astype(np.int8))
    print(f"{len(forms)} stems, {OUT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
