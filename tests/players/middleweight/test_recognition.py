from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("onnxruntime")

from podium.players.middleweight.embeddings import ImageFeatures
from podium.players.middleweight.pictures import Picture
from podium.players.middleweight.recognition import ImageClassifier
from podium.players.middleweight.store import to_array


@pytest.mark.parametrize(
    ("kind", "cosine", "recognised"),
    [("sight", 0.09, False), ("sight", 0.1, True), ("", 0.1, False), ("", 0.11, True)],
)
def test_the_nearest_label_counts_only_if_it_is_near(kind, cosine, recognised):
    labels = {"things": to_array([[["Petra", -1, kind]]]), "fame": np.zeros(1)}
    labels |= {"steps": np.array([[1, 0]]), "step": np.ones(2), "mean": np.zeros(2)}
    gallery = dict.fromkeys(["vectors", "thumbnails", "bars"], np.zeros(0))
    classifier = ImageClassifier(
        SimpleNamespace(index=None), labels, {**gallery, "things": to_array([])}
    )
    vector = np.array([cosine, np.sqrt(1 - cosine**2)])
    picture = Picture(ImageFeatures(vector, np.arange(90).reshape(3, -1)), "")
    names = [label.entity.name for label, _ in classifier.labels_of(picture)]
    assert names == ["Petra"] * recognised
