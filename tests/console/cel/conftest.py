import pytest

from tests.support.cels import Easel


@pytest.fixture(params=[True, False], ids=["fast paths", "general rules"])
def easel(request):
    return Easel(fast_paths=request.param)
