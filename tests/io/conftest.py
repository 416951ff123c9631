import pytest


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """A function that saves text or bytes, byte for byte, and returns the path."""
    folder = tmp_path_factory.mktemp("files")

    def save(content, name="input.csv"):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
