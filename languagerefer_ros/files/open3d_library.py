"""Open3D, imported only where files are read or scans simulated: a robot needs none of it."""

from importlib import import_module
from typing import Any

from languagerefer_ros.errors import InputError

SYSTEM_PACKAGES = "libusb-1.0-0 libegl1 libgl1 libx11-6 libudev1 libidn2-0"


def open3d() -> Any:
    try:
        library = import_module("open3d")
    except (ImportError, OSError) as error:
        raise InputError(
            f'This needs Open3D ({error}). Install it with pip install ".[files]",'
            f" and its libraries with apt install {SYSTEM_PACKAGES}."
        ) from None
    library.utility.set_verbosity_level(library.utility.VerbosityLevel.Error)
    return library
