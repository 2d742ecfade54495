"""Builds the Cython core and the guard's module, and maps cli/ into the package."""

import os
import subprocess
import sys
import sysconfig
from glob import glob
from importlib.resources import files
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, find_packages, setup
from setuptools.command.build_ext import build_ext

# The folder of the Windows Python to build for. wheels/windows.sh names one from Linux.
WINDOWS_PYTHON = sys.base_prefix if sys.platform == "win32" else os.getenv("BOMBER_WINDOWS_PYTHON")


class WindowsBuild(build_ext):
    """Compiles with the Clang in PyPI's ziglang, since MSVC lacks the built-ins that we use."""

    def run(self) -> None:
        prefix, platform = Path(WINDOWS_PYTHON or ""), sysconfig.get_platform()
        if platform == "win32":
            sys.exit("bomber needs a 64-bit Python")
        # Python's processor, not the machine's: Windows on ARM64 also runs a Python for x86-64.
        system = "aarch64-windows-gnu" if platform == "win-arm64" else "x86_64-windows-gnu"
        # Unlike Clang, zig denies 512-bit registers even to a function that asks for AVX-512.
        cpu = "baseline" if platform == "win-arm64" else "baseline+evex512"
        [library] = prefix.glob("libs/python3[0-9][0-9].lib")
        for extension in self.extensions:
            target = Path(self.get_ext_fullpath(extension.name))
            scratch = Path(self.build_temp, target.name)  # the linker leaves more files beside it
            for path in target, scratch:
                path.parent.mkdir(parents=True, exist_ok=True)
            command = [sys.executable, "-m", "ziglang", "cc", "-target", system]
            command += [f"-mcpu={cpu}", "-shared", "-s", "-DMS_WIN64=", "-o", scratch]
            command += [f"-I{folder}" for folder in (*extension.include_dirs, prefix / "include")]
            command += [*extension.extra_compile_args, *extension.sources]
            subprocess.run([*command, "src/core/system/windows.c", library, "-lws2_32"], check=True)
            self.copy_file(scratch, target)
            # The module holds some of MinGW-w64's start-up code.
            notice = files("ziglang") / "lib/libc/mingw/COPYING"
            target.with_name("MINGW-NOTICE.txt").write_bytes(notice.read_bytes())

    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".pyd"


core = Extension(
    "bomber._core",
    ["src/_core.pyx"],
    include_dirs=["src/core"],
    depends=[path for path in glob("src/core/**/*.h", recursive=True) if "guard" not in path],
    # A fused multiply-add rounds differently, and a seed must give one game on every machine.
    # Sums that overflow must wrap alike everywhere too, and Windows' build lacks Python's flags.
    extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fwrapv"],
)

guard = Extension(
    "bomber.system.posix._native",
    ["src/core/guard/module.c"],
    depends=glob("src/core/guard/*.h"),
    extra_compile_args=["-g0"],
)

setup(
    packages=[
        *find_namespace_packages(
            "src", include=["bomber*"], exclude=["*__pycache__", "*.egg-info"]
        ),
        "bomber.cli",
        *(f"bomber.cli.{name}" for name in find_packages("cli")),
    ],
    package_dir={"bomber": "src/bomber", "bomber.cli": "cli"},
    ext_modules=[*cythonize([core], build_dir="build"), *([] if WINDOWS_PYTHON else [guard])],
    cmdclass={"build_ext": WindowsBuild} if WINDOWS_PYTHON else {},
)
