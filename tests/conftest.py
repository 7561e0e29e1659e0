import os
import random
import shutil
import signal
import subprocess
import sys

import numpy as np
import platformdirs
import pytest

from gpulife.gpu.gl.context import headless_gpu
from gpulife.gpu.gl.device import Gpu, Surface

# Each test has a cache folder of its own, but need not compile every shader again.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(platformdirs.user_cache_path()))


def pytest_addoption(parser):
    parser.addoption(
        "--gpu-branch",
        action="store_true",
        help="take a software renderer for a GPU, and fill new textures with garbage (not in subprocesses)",
    )


def pytest_configure(config):
    # Under nohup, children would inherit an ignored signal. They do not inherit a handler.
    for number in signal.valid_signals() & {
        getattr(signal, name, None) for name in ("SIGHUP", "SIGINT", "SIGQUIT")
    }:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    config.addinivalue_line("markers", "slow: takes more than about two seconds")
    # Or a test of the compute kernel would pass on the fragment one.
    config.addinivalue_line("filterwarnings", "error:the compute kernel")
    if config.getoption("--gpu-branch"):
        take_the_gpus_branch()


def take_the_gpus_branch():
    open_gpu, open_surface = Gpu.__init__, Surface.__init__
    garbage = np.random.default_rng(0).integers(1, 256, 100_003, np.uint8)

    def as_hardware(gpu, *arguments, **options):
        open_gpu(gpu, *arguments, **options)
        gpu.is_software = False

    def with_garbage(surface, gpu, size, components, dtype):
        open_surface(surface, gpu, size, components, dtype)
        surface.texture.write(np.resize(garbage, size[0] * size[1] * components * int(dtype[-1])))

    Gpu.__init__, Surface.__init__ = as_hardware, with_garbage


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Keeps settings, autosaves and pictures out of the real user's folders.
    platformdirs reads the XDG variables on macOS too."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CACHE_HOME", "CONFIG_HOME", "DATA_HOME", "STATE_HOME", "PICTURES_DIR"):
        monkeypatch.setenv(f"XDG_{kind}", str(home / kind.lower()))
    for kind in ("APPDATA", "LOCAL_APPDATA", "MYPICTURES"):
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{kind}", str(home / kind.lower()))
    return home


@pytest.fixture(autouse=True)
def same_luck():
    """The editor takes the seeds of its soups and sprays from `random`."""
    random.seed(0)


@pytest.fixture(autouse=sys.platform != "linux")
def without_linuxs_programs(monkeypatch):
    """scripts/setup installs these on Linux, so only elsewhere is a test that needs one skipped."""
    start = subprocess.Popen.__init__

    def start_or_skip(process, args, *others, **options):
        if args[0] in ("bgolly", "glslangValidator") and not shutil.which(args[0]):
            pytest.skip(f"{args[0]} is not installed")
        start(process, args, *others, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", start_or_skip)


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
