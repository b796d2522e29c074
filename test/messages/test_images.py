import struct

import numpy as np
import pytest
from builders import compressed_message, header

from languagerefer_ros import InputError
from languagerefer_ros.messages.camera import image_message
from languagerefer_ros.messages.images import read_color, read_depth, read_instances

ORANGE = (200, 100, 50)
Y, U, V = 124, 86, 182  # the same colour
METRES = np.array([[0.0, 0.5, 1.234], [2.0, 4.0, 9.5]])
MILLIMETRES = np.rint(METRES * 1000).astype(np.uint16)


def tiled(pattern, kind=np.uint8):
    return np.tile(np.array(pattern, kind), (8, 8, 1))


@pytest.mark.parametrize(
    "message",
    [
        image_message(tiled([[(50, 100, 200, 255)]]), "bgra8", header()),
        image_message(tiled([[ORANGE]], np.uint16) * 257, "rgb16", header()),
        image_message(tiled([[(Y, U), (Y, V)]]), "yuv422_yuy2", header()),
        image_message(tiled([[(U, Y), (V, Y)]]), "yuv422", header()),
        image_message(tiled([[[100], [200]], [[50], [100]]]), "bayer_grbg8", header()),
        compressed_message(tiled([[ORANGE]]), "rgb8; jpeg compressed bgr8"),
        compressed_message(tiled([[ORANGE[::-1]]]), "rgb8; png compressed rgb8"),
        compressed_message(tiled([[ORANGE]]), "png"),
    ],
    ids=lambda message: getattr(message, "encoding", None) or message.format,
)
def test_colour(message):
    pixels = read_color(message)
    assert pixels.dtype == np.uint8
    assert np.abs(pixels - np.array(ORANGE)).max() <= 3


def inverse_depth():
    """As compressedDepth quantises 32FC1, with its default parameters."""
    scale = 100 * 101
    offset = 1 - scale / 10
    pixels = np.where(METRES > 0, scale / METRES.clip(0.1) + offset, 0).astype(np.uint16)
    prefix = struct.pack("<iff", 0, scale, offset)
    return compressed_message(pixels, "32FC1; compressedDepth png", prefix=prefix)


@pytest.mark.parametrize(
    "message",
    [
        compressed_message(MILLIMETRES, "16UC1; compressedDepth png", prefix=bytes(12)),
        compressed_message(MILLIMETRES, "16UC1; compressedDepth", prefix=bytes(12)),
        compressed_message(MILLIMETRES, "16UC1; png compressed "),
        inverse_depth(),
    ],
    ids=lambda message: message.format,
)
def test_compressed_depth(message):
    assert read_depth(message) == pytest.approx(METRES, rel=0.002)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (compressed_message(tiled([[ORANGE]]), "16UC1; jpeg compressed mono8"), "JPEG"),
        (compressed_message(tiled([[ORANGE]]), "png"), "8 bits"),
        (compressed_message(MILLIMETRES, "16UC1; compressedDepth", prefix=bytes(5)), "damaged"),
    ],
)
def test_depth_that_compression_has_spoilt_is_refused(message, cause):
    with pytest.raises(InputError, match=cause):
        read_depth(message)


def test_instances_as_colours():
    colours = np.array([[(0, 0, 0), (0, 0, 7), (1, 0, 2)]], np.uint8)
    for message in (
        image_message(colours, "rgb8", header()),
        image_message(colours[..., ::-1], "bgr8", header()),
        compressed_message(colours, "png"),
    ):
        assert read_instances(message).tolist() == [[0, 7, 0x010002]]
    assert (read_instances(image_message(tiled([[(4, 4, 4)]]), "rgb8", header())) == 4).all()
