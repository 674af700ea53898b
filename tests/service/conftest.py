import pytest
from service.serving import serving


@pytest.fixture(scope="session")
def client():
    with serving() as client:
        yield client
