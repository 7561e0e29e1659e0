"""Loading, saving and filming."""

import tracemalloc
from functools import partial
from pathlib import Path

from benchmarks.measure import MIB, bgolly_seconds, medians, peak_mib, report, seconds
from gpulife import Life, Pattern
from gpulife.cli import main
from gpulife.core.view.flight import mean_speed, speed_for


def rle(folder: Path) -> None:
    def measure(side: int) -> list[float]:
        path = folder / f"{side}.rle"

        def load() -> None:
            with Life.open(path) as opened:
                assert opened.population == life.population

        with Life(side, side) as life:
            life.randomize()
            return medians(
                lambda: seconds(lambda: life.save(path)),
                lambda: seconds(load),
                lambda: bgolly_seconds(path, 0),
            )

    save, load, golly = measure(4096)
    report("bgolly loads a 4096² soup", golly, "s")
    report("our loading, onto the GPU, against that", load / golly, "×", "≤ 2")
    report("our saving against that", save / golly, "×", "≤ 2")
    larger_save, larger_load, _ = measure(12953)
    report("loading ten times the cells", larger_load / load, "×", "≤ 15")
    report("saving ten times the cells", larger_save / save, "×", "≤ 15")


def memory(folder: Path) -> None:
    tracemalloc.start()
    Pattern.parse("bo$2bo$3o60000$60001bo$60002bo$60000b3o!")
    report("loading two gliders 60,000 cells apart", tracemalloc.get_traced_memory()[1] / MIB, "MiB")
    tracemalloc.stop()
    path = str(folder / "soup.npz")
    peak = peak_mib(
        f"with Life(65536, 65536) as life: life.randomize(); before = life.population; life.save({path!r})\n"
        f"assert Life.open({path!r}).population == before"
    )
    report("65,536² soup to .npz and back, beyond 1 GiB of textures", peak - 1024, "MiB", "≤ 1,024")


def film(folder: Path) -> None:
    def peak(frames: int) -> float:
        words = f"render --soup 0.3 --size 320x180 --cell-size 2 --generations {frames} -o".split()
        return peak_mib(
            f"from gpulife.cli import main; assert not main({[*words, str(folder / 'film.mp4')]})"
        )

    peak(1)  # compiling shaders takes memory too
    short, long = peak(200), peak(2000)
    report("peak memory, MP4 of 2,000 frames", long, "MiB")
    report("against one of 200", long / short, "×", "≤ 1.1")


def flight(folder: Path) -> None:
    """Each film is 120 frames at 1280x720. An end is filmed at its own speed, from its own generation."""

    def seconds_for(words: str) -> float:
        command = f"render {words} --resolution 1280x720 -o {folder / 'film.mp4'}".split()
        return seconds(lambda: main(command))

    for name, board, far, middle in (
        ("run:2000", "run:2000", 0.5, "1500,1024"),
        ("a soup", "--soup 0.35 --size 5120x2880", 0.25, "2560,1440"),
    ):
        slow, fast = speed_for(32), speed_for(far)
        start = round(4 * mean_speed(slow, fast) / 2)
        flying, *ends = medians(
            partial(seconds_for, f"{board} --seconds 4 --zoom 32:{far}"),
            partial(seconds_for, f"{board} --seconds 4 --centre {middle} --cell-size 32 --speed {slow}"),
            partial(seconds_for, f"{board} --seconds 4 --cell-size {far} --speed {fast} --start {start}"),
            rounds=2,
        )
        report(
            f"a pull-back from {name}, against its dearer end standing still",
            flying / max(ends),
            "×",
            "≤ 1.5",
        )

    def peak(length: int) -> float:
        words = f"render --soup 0.3 --size 1280x720 --zoom 32:fit --resolution 320x180 --seconds {length} -o"
        return peak_mib(
            f"from gpulife.cli import main; assert not main({[*words.split(), str(folder / 'film.mp4')]})"
        )

    short, long = peak(4), peak(40)
    report("peak memory of a flight of 40 seconds, against one of 4", long / short, "×", "≤ 1.1")
