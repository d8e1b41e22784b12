import pytest


@pytest.fixture(params=["square", "hex", "triangle", "octagon"], scope="module")
def grid(request):
    return request.param
