"""Builds the Cython core and maps cli/ into the package."""

from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup

core = Extension(
    "bomber._core",
    ["src/_core.pyx"],
    include_dirs=["src/core"],
    depends=glob("src/core/**/*.h", recursive=True),
    # A fused multiply-add rounds differently, and a seed must give one game on every machine.
    extra_compile_args=["-O3", "-g0", "-ffp-contract=off"],
)

setup(
    packages=[
        *find_namespace_packages(
            "src", include=["bomber*"], exclude=["*__pycache__", "*.egg-info"]
        ),
        "bomber.cli",
        "bomber.cli.flags",
        "bomber.cli.terminal",
    ],
    package_dir={"bomber": "src/bomber", "bomber.cli": "cli"},
    ext_modules=cythonize([core], build_dir="build"),
)
