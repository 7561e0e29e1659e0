"""The program that `Life.show` starts: the other end of api/window_process.py."""

import pickle
from pathlib import Path

from gpulife.api.window_process import Exchange, WindowResult
from gpulife.cli import window
from gpulife.core.storage import sources
from gpulife.core.system.errors import GpulifeError
from gpulife.gpu.gl.device import explaining_loss


def main(folder: str) -> None:
    exchange = Exchange(Path(folder))
    values = pickle.loads(exchange.options.read_bytes())
    try:
        with explaining_loss():
            warnings = window.show(values, loaded=sources.load(exchange.given), hand_back=exchange.left)
        result = WindowResult(warnings=tuple(warnings))
    except GpulifeError as error:
        result = WindowResult(str(error))
    exchange.result.write_bytes(pickle.dumps(result))
