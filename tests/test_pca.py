import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

from jgcviz.features import pca


@pytest.mark.parametrize("shape", [(300, 40), (40, 300)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("exact_up_to", [1600, 0])
def test_components_match_scikit_learn(shape, form, exact_up_to, monkeypatch):
    monkeypatch.setattr(pca, "_EXACT_UP_TO", exact_up_to)
    rng = np.random.default_rng(0)
    signal = rng.normal(size=(shape[0], 4)) * [8, 6, 4, 2] @ rng.normal(size=(4, shape[1]))
    values = (3 + signal + rng.normal(size=shape)).astype(np.float32)
    expected = PCA(4, svd_solver="full").fit(values)
    mean, axes, variances, total = pca.principal_components(form(values), 4)
    np.testing.assert_allclose(mean, expected.mean_, atol=1e-4)
    np.testing.assert_allclose(np.abs(expected.components_ @ axes), np.eye(4), atol=1e-3)
    np.testing.assert_allclose(variances / total, expected.explained_variance_ratio_, rtol=1e-3)
