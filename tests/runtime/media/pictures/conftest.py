import pytest

from fxloom._media.read import read_picture


@pytest.fixture
def read(tmp_path, capfd):
    """Read bytes as a picture file, and fail the test if a library printed anything."""

    def read(data, colorspace="auto", name="picture"):
        path = tmp_path / name
        path.write_bytes(data)
        return read_picture(path, colorspace)

    yield read
    assert capfd.readouterr() == ("", "")
