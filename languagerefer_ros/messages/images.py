"""sensor_msgs' Image, CompressedImage and CameraInfo, as numpy arrays."""

from typing import Any

import numpy as np
from PIL import Image as Picture

from languagerefer_ros.errors import InputError
from languagerefer_ros.limits import MAX_POINTS, refuse_above
from languagerefer_ros.messages import compressed
from languagerefer_ros.scene.geometry import Array

MILLIMETRES_PER_METRE = 1000
_SATURATED = 65535  # some drivers' mark for "too far"

# Each encoding's numpy type, and its number of channels.
_DEPTHS = {"16UC1": ("u2", 1), "mono16": ("u2", 1), "32FC1": ("f4", 1), "64FC1": ("f8", 1)}
_NUMBERS = {
    "mono8": ("u1", 1),
    "8UC1": ("u1", 1),
    "mono16": ("u2", 1),
    "16UC1": ("u2", 1),
    "16SC1": ("i2", 1),
    "32SC1": ("i4", 1),
}
_RGB = {"rgb8": ("u1", 3), "rgba8": ("u1", 4), "rgb16": ("u2", 3), "rgba16": ("u2", 4)}
_BGR = {
    "bgr8": ("u1", 3),
    "bgra8": ("u1", 4),
    "bgr16": ("u2", 3),
    "bgra16": ("u2", 4),
    "8UC3": ("u1", 3),  # OpenCV's order
    "8UC4": ("u1", 4),
}
_GREY = {"mono8": ("u1", 1), "8UC1": ("u1", 1)}
# Which of a pixel's two bytes is its brightness. The other is U and V in turn.
_LUMA_BYTE = {"yuv422_yuy2": 0, "yuyv": 0, "yuv422": 1, "uyvy": 1}
_YUV = dict.fromkeys(_LUMA_BYTE, ("u1", 2))
_BAYER = {f"bayer_{pattern}8": ("u1", 1) for pattern in ("rggb", "bggr", "gbrg", "grbg")}
_COLORS = _RGB | _BGR | _YUV | _BAYER | _GREY
_INSTANCES = _NUMBERS | {name: (_RGB | _BGR)[name] for name in ("rgb8", "rgba8", "bgr8", "bgra8")}


def is_compressed(message: Any) -> bool:
    return hasattr(message, "format")


def encoding_of(message: Any) -> str:
    """For a compressed image, the encoding that it was made from, or else its format."""
    return str(message.format.partition(";")[0] if is_compressed(message) else message.encoding)


def holds_depth(message: Any) -> bool:
    return encoding_of(message) in _DEPTHS or "compressedDepth" in getattr(message, "format", "")


def holds_grey(message: Any) -> bool:
    return encoding_of(message) in _GREY


def read_depth(message: Any) -> Array:
    """Rows x columns of float32 metres, and zero where there is no depth."""
    if is_compressed(message):
        pixels = compressed.decode_depth(message)
    else:
        pixels = _pixels(message, _DEPTHS, "depth")[..., 0]
    metres = pixels.astype(np.float32)
    if pixels.dtype.kind != "f":
        metres[pixels == _SATURATED] = 0
        metres /= MILLIMETRES_PER_METRE
    metres[~(np.isfinite(metres) & (metres > 0))] = 0
    return metres


def read_instances(message: Any) -> Array:
    """Rows x columns of instance numbers; zero is unassigned. A colour counts as 0xRRGGBB."""
    if is_compressed(message):
        pixels = compressed.decode_exactly(message, "instance")
    else:
        pixels = _pixels(message, _INSTANCES, "instance")
        if message.encoding in _BGR:
            pixels = pixels[..., 2::-1]
    numbers = pixels.astype(np.int32)
    if numbers.shape[2] == 1:
        return numbers[..., 0].clip(min=0)
    red, green, blue = (numbers[..., channel] for channel in range(3))
    if np.array_equal(red, green) and np.array_equal(green, blue):  # numbers, saved as colours
        return red
    return red << 16 | green << 8 | blue


def read_color(message: Any) -> Array:
    """Rows x columns x 3 of uint8: red, green and blue."""
    if is_compressed(message):
        return compressed.decode_color(message)
    pixels, encoding = _pixels(message, _COLORS, "colour"), message.encoding
    if encoding in _YUV:
        return _from_yuv422(pixels, _LUMA_BYTE[encoding])
    if encoding in _BAYER:
        return _from_bayer(pixels[..., 0], encoding.removeprefix("bayer_")[:4])
    if encoding in _GREY:
        return pixels.repeat(3, axis=2)
    if pixels.dtype.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    return pixels[..., :3] if encoding in _RGB else pixels[..., 2::-1]


def read_intrinsics(info: Any, shape: tuple[int, ...]) -> Array:
    """fx, fy, cx and cy for a rectified image of this shape, which may be a scaled one."""
    rectified = np.array(info.p)[[0, 5, 2, 6]]
    values = rectified if rectified[0] else np.array(info.k)[[0, 4, 2, 5]]
    if not (np.isfinite(values).all() and (values[:2] > 0).all()):
        raise InputError("The camera is not calibrated: camera_info has no focal length.")
    scale = np.array([shape[1] / (info.width or shape[1]), shape[0] / (info.height or shape[0])])
    return np.concatenate([values[:2] * scale, (values[2:] + 0.5) * scale - 0.5])


def _from_yuv422(pixels: Array, luma_byte: int) -> Array:
    luma, chroma = pixels[..., luma_byte], pixels[..., 1 - luma_byte]
    if luma.shape[1] % 2:
        raise InputError("The colour image is YUV 4:2:2, so its width must be even.")
    planes = (luma, chroma[:, 0::2].repeat(2, axis=1), chroma[:, 1::2].repeat(2, axis=1))
    picture = Picture.merge("YCbCr", [Picture.fromarray(plane.copy()) for plane in planes])
    return np.asarray(picture.convert("RGB"))


def _from_bayer(mosaic: Array, pattern: str) -> Array:
    """Each square of four pixels takes one colour. `pattern` names their filters, row by row."""
    rows, columns = mosaic.shape
    if rows % 2 or columns % 2:
        raise InputError("The colour image is a Bayer mosaic, so its sides must be even.")
    corners = (divmod(pattern.index(channel), 2) for channel in "rgb")
    halved = np.stack([mosaic[row::2, column::2] for row, column in corners], axis=-1)
    return halved.repeat(2, axis=0).repeat(2, axis=1)


def _pixels(message: Any, encodings: dict[str, tuple[str, int]], what: str) -> Array:
    """Rows x columns x channels: a view of the message's own bytes."""
    if message.encoding not in encodings:
        raise InputError(
            f"The {what} image is {message.encoding!r}, and must be one of {', '.join(encodings)}."
        )
    kind, channels = encodings[message.encoding]
    dtype = np.dtype((">" if message.is_bigendian else "<") + kind)
    refuse_above(MAX_POINTS, message.height * message.width, "pixels")
    row = message.width * channels * dtype.itemsize
    step = message.step or row
    if row == 0 or message.height == 0 or step < row or len(message.data) < step * message.height:
        raise InputError(
            f"The {what} image is empty or truncated: {message.width} x {message.height} pixels"
            f" with a step of {step}, in {len(message.data):,} bytes."
        )
    strides = (step, channels * dtype.itemsize, dtype.itemsize)
    return np.ndarray((message.height, message.width, channels), dtype, message.data, 0, strides)
