import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache, and spinning BLAS threads away from the browser."""
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setenv("JGCVIZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("JGCVIZ_ENCODER", "none")  # the tests of encoders take this away
        yield
