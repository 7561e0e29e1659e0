import pytest

from gpulife.gpu.context import headless_gpu


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Keeps settings, autosaves and pictures out of the real user's folders.
    platformdirs reads the XDG variables on macOS too."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG_HOME", "DATA_HOME", "STATE_HOME", "PICTURES_DIR"):
        monkeypatch.setenv(f"XDG_{kind}", str(home / kind.lower()))
    for kind in ("APPDATA", "LOCAL_APPDATA", "MYPICTURES"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{kind}", str(home / kind.lower()))
    return home


@pytest.fixture
def gpu():
    device = headless_gpu()
    device.context.__enter__()
    yield device
    device.context.__enter__()
    assert device.context.error == "GL_NO_ERROR"


@pytest.fixture
def app(gpu):
    from driver import Driver  # here, so that the engine's tests need no editor

    return Driver(gpu)
