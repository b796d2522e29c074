"""sensor_msgs/CompressedImage, as image_transport's `compressed` and `compressedDepth` write it.

Their `format` reads "rgb8; jpeg compressed bgr8" or "16UC1; compressedDepth png": the original
encoding, then how it was compressed. Other publishers just write "jpeg" or "png".
"""

import io
import struct
from typing import Any

import numpy as np
from PIL import Image as Picture

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.scene.geometry import Array

_FORMATS = ("JPEG", "PNG", "TIFF")
_DEPTH_HEADER = struct.Struct("<iff")  # a format number, then a and b of: depth = a / (pixel - b)
_PNG_SIGNATURE = b"\x89PNG"


def base_topic(topic: str) -> str:
    """The raw image's topic, for that of a compressed one."""
    return topic.removesuffix("/compressed").removesuffix("/compressedDepth")


def camera_namespace(topic: str) -> str:
    """Where a driver publishes an image and, beside it, its camera_info."""
    return base_topic(topic).rpartition("/")[0]


def decode_color(message: Any) -> Array:
    """Rows x columns x 3: red, green and blue."""
    pixels = np.asarray(_picture(bytes(message.data), message.format, "colour").convert("RGB"))
    # OpenCV takes what it encodes for BGR, so an image that it was given as RGB is stored swapped.
    return pixels[..., ::-1] if "compressed rgb" in message.format else pixels


def decode_exactly(message: Any, what: str) -> Array:
    """Rows x columns x channels, of an image whose pixels are numbers that must not change."""
    return _exact_pixels(bytes(message.data), message.format, what)


def decode_depth(message: Any) -> Array:
    """Rows x columns: integers in millimetres, or floats in metres."""
    data = bytes(message.data)
    has_header = "compressedDepth" in message.format and not data.startswith(_PNG_SIGNATURE)
    if "compressedDepth rvl" in message.format:
        raise InputError(
            "The depth image is compressed as RVL. Set compressedDepth's parameter `format` to png."
        )
    pixels = _exact_pixels(
        data[_DEPTH_HEADER.size :] if has_header else data, message.format, "depth"
    )
    if pixels.shape[2] != 1 or pixels.dtype.itemsize == 1:
        raise InputError(
            f"The depth image ({message.format!r}) has 8 bits a channel, so it is only a picture"
            " of the depth. Use the raw or the compressedDepth topic."
        )
    pixels = pixels[..., 0]
    if not (has_header and message.format.startswith("32FC1")):
        return pixels
    _, scale, offset = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(pixels > 0, scale / (pixels - offset), 0)


def _exact_pixels(data: bytes, format_name: str, what: str) -> Array:
    picture = _picture(data, format_name, what)
    if picture.format == "JPEG":
        raise InputError(
            f"The {what} image is a JPEG, which changes the pixels' values. Use the raw topic,"
            " PNG, or for depth compressedDepth."
        )
    return np.atleast_3d(np.asarray(picture))


def _picture(data: bytes, format_name: str, what: str) -> Picture.Image:
    try:
        picture = Picture.open(io.BytesIO(data), formats=_FORMATS)
        refuse_above(MAX_POINTS, picture.width * picture.height, "pixels")
        picture.load()
    except (OSError, SyntaxError, Picture.DecompressionBombError):
        raise InputError(
            f"The {what} image ({format_name!r}, {len(data):,} bytes) is damaged, or is none of"
            f" {', '.join(_FORMATS)}."
        ) from None
    return picture
