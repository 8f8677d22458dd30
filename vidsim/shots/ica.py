"""Reduce frames' features to a few independent components."""

import warnings

import numpy as np

from vidsim.arrays import Doubles, Floats

ITERATIONS = 3
"""FastICA's rounds. Any rotation of whitened data can be clustered, so it need not converge."""
FIT_FRAMES = 96
"""Frames, evenly spread, that the components are learnt from. The cost grows with the cube."""
NOISE = 1e-8
"""A principal component with less variance than this is rounding error."""


def independent_components(features: Floats, dimensions: int) -> Doubles:
    """Map (n, f) features to (n, k) of unit variance; k <= `dimensions`, and 0 if none varies."""
    white = _whitened(features, dimensions)
    if white.shape[1] < 2:
        return white

    import sklearn
    from sklearn.decomposition import FastICA
    from sklearn.exceptions import ConvergenceWarning

    ica = FastICA(whiten=False, max_iter=ITERATIONS, w_init=np.eye(white.shape[1]), random_state=0)
    with warnings.catch_warnings(), sklearn.config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        rotation: Doubles = ica.fit(white).components_
    return white @ rotation.T


def _whitened(features: Floats, dimensions: int) -> Doubles:
    """The leading principal components, found through the Gram matrix of a sample."""
    centred = features - features.mean(axis=0)
    sample = centred[:: -(-len(centred) // FIT_FRAMES)]
    _, mixes = np.linalg.eigh(sample @ sample.T)
    axes, _ = np.linalg.qr(sample.T @ mixes[:, ::-1][:, :dimensions])
    scores = (centred @ axes).astype(np.float64)
    variances, turn = np.linalg.eigh(scores.T @ scores / len(scores))
    real = variances > NOISE
    white: Doubles = scores @ turn[:, real] / np.sqrt(variances[real])
    return white
