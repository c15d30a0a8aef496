"""A map of the documents, from 50 LSA coordinates scaled to a length of 1."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import TruncatedSVD
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import normalize

from bench import Bench, Result, read_array

EPOCHS = 200
# Trustworthiness ranks all pairs, so it is taken on a sample.
SAMPLE = 4000
# umap-learn compiles its approximate search only for more than 4,096 points.
WARM_UP = 5000


def run(bench: Bench) -> Iterator[Result]:
    job = "UMAP, 50 to 2 dimensions"
    points = normalize(TruncatedSVD(50, random_state=0).fit_transform(bench.tfidf))
    sample = np.random.default_rng(0).choice(len(points), min(SAMPLE, len(points)), replace=False)

    def quality(drawn: ArrayLike) -> dict[str, float]:
        return {"trustworthiness": trustworthiness(points[sample], np.asarray(drawn)[sample], n_neighbors=15)}

    figures = bench.ours("umap", points=bench.share_array("points", points), epochs=EPOCHS)
    yield Result(job, "patlas", figures["seconds"], quality(read_array(figures["map"])))
    if not bench.peers:
        return
    # Imported late, as importing umap-learn compiles code for many seconds.
    import manifolds_rs
    import umap

    umap.UMAP().fit_transform(points[:WARM_UP])
    for name, peer in {"umap-learn": umap, "manifolds-rs": manifolds_rs}.items():
        drawn, seconds = bench.timed(partial(peer.UMAP(n_epochs=EPOCHS).fit_transform, points))
        yield Result(job, name, seconds, quality(drawn))
