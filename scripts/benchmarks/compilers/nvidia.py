"""NVIDIA's machine code for Ampere, by way of CUDA C++.

That is CUDA's compiler and not the OpenGL driver's, which needs a card, so its counts are an estimate.
"""

import ctypes
import functools
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.compilers.listing import Count, counted, preprocessed
from benchmarks.measure import CACHE

_REQUIREMENTS = "nvidia-cuda-nvrtc==13.5.79", "nvidia-cuda-nvdisasm==13.5.76"
_HOME = CACHE / "cuda-13.5"
_CUDA = _HOME / "nvidia/cu13"
_OPTIONS = b"-arch=sm_86", b"-std=c++20", b"-default-device", b"--ptxas-options=-v", b"-w"
_TO_CPP = {
    r"(shared|uniform)\s+[^;]*;|^\s*out\s+": "",
    r"\b(?:inout|out)\s+(\w+)": r"\1 &",
    r"gl_FragCoord\s*\.\s*xy": "fragment",
    r"\.\s*(xy|zw)\b": r".\1()",
    r"gl_LocalInvocationID": "threadIdx",
    r"gl_WorkGroupID": "blockIdx",
    r"memoryBarrierShared\s*\(\s*\)": "",  # CUDA's barrier includes it
    r"\bbarrier\b": "__syncthreads",
    r"\b(\d+\.\d+)\b": r"\1f",
    r"void main\b": "void run",
    r"^(\s*(?!return|else)\w+ \w+\s*\([^;{]*\)\s*\{)": r"__forceinline__ \1",
}


def count(source: str, folder: Path) -> Count:
    """Every instruction counts but NOP, which only pads."""
    binary, log = _compiled(_as_cuda(source))
    (folder / "kernel.cubin").write_bytes(binary)
    listing = subprocess.check_output([_CUDA / "bin/nvdisasm", "-c", folder / "kernel.cubin"], text=True)
    (folder / "nvidia.txt").write_text(listing)
    lines = re.findall(r"^(\.L_\w+):|\*/\s+(?:@\S+ )?([A-Z0-9]+)(?:.*`\((\.L_\w+)\))?", listing, re.M)
    [registers], [spills] = (
        re.findall(rf"(\d+) {what}", log) for what in ("registers", "bytes spill stores")
    )
    totals = counted((label, operation not in ("", "NOP"), jump) for label, operation, jump in lines)
    return Count(*totals, int(registers), int(spills) // 4)


def _as_cuda(source: str) -> str:
    """The shader becomes a struct, whose uniforms are the kernel's argument and whose globals are members."""
    source = re.sub(r"#version.*|layout\s*\(\s*local_size.*", "", preprocessed(source))
    source = re.sub(r"layout\s*\(\s*std430.*\{\s*(\w+)\s+(\w+)\s*\[\s*\].*", r"uniform \1 *\2;", source)
    # A fragment reads its inputs from memory, so they come by a pointer.
    inputs = "".join(re.findall(r"flat\s+in\s+([^;]*;)", source))
    source = re.sub(r"flat\s+in\s+[^;]*;", "", source)
    source = re.sub(r"layout\s*\(.*?\)\s*(writeonly)?", "", source)
    shared = "".join(f"__shared__ __align__(16) {one}" for one in re.findall(r"shared\s+([^;]*;)", source))
    uniforms = "".join(re.findall(r"uniform\s+([^;]*;)", source))
    constants = "".join(f"constexpr {one}" for one in re.findall(r"^const ([^;]*;)", source, re.M))
    source = re.sub(r"^const[^;]*;", "", source, flags=re.M)
    stores = "for (uvec4 one : shader.outputs) imageStore(target, shader.fragment, one);" * (
        "outputs" in source
    )
    for glsl, cpp in _TO_CPP.items():
        source = re.sub(glsl, cpp, source, flags=re.M)
    return f"""{Path(__file__).with_name("glsl.cuh").read_text()}
        {constants} {shared}
        struct Uniforms {{ {uniforms} }};
        struct Inputs {{ {inputs} }};
        struct Shader : Uniforms, Inputs {{ ivec2 fragment; {source} }};
        extern "C" __global__ void kernel(Uniforms uniforms, uimage2D target, const Inputs *inputs) {{
            Shader shader;
            (Uniforms &)shader = uniforms;
            (Inputs &)shader = inputs[blockIdx.z * 64 + threadIdx.x];
            shader.fragment = ivec2(blockIdx.x * 64 + threadIdx.x, blockIdx.y);
            shader.run();
            {stores}
        }}"""


@functools.cache
def _nvrtc() -> ctypes.CDLL:
    if not _CUDA.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(_HOME)]
        subprocess.run([*pip, *_REQUIREMENTS], check=True)
    ctypes.CDLL(str(next(_CUDA.glob("lib/libnvrtc-builtins.so*"))), ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(str(_CUDA / "lib/libnvrtc.so.13"))


def _compiled(cuda: str) -> tuple[bytes, str]:
    """The binary, and the compiler's log."""
    nvrtc, program = _nvrtc(), ctypes.c_void_p()

    def result(kind: str) -> bytes:
        size = ctypes.c_size_t()
        nvrtc[f"nvrtcGet{kind}Size"](program, ctypes.byref(size))
        data = ctypes.create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{kind}"](program, data)
        return data.raw

    nvrtc.nvrtcCreateProgram(ctypes.byref(program), cuda.encode(), b"kernel.cu", 0, None, None)
    if nvrtc.nvrtcCompileProgram(program, len(_OPTIONS), (ctypes.c_char_p * len(_OPTIONS))(*_OPTIONS)):
        raise RuntimeError(result("ProgramLog").decode())
    return result("CUBIN"), result("ProgramLog").decode()
