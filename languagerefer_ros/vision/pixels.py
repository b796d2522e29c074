"""Pictures as the networks take them."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from languagerefer_ros.scene.geometry import Array


def scaled(picture: Array, width: int, height: int) -> Array:
    return np.asarray(Image.fromarray(picture).resize((width, height), Image.Resampling.BICUBIC))


def standardised(picture: Array, mean: tuple[float, ...], deviation: tuple[float, ...]) -> Array:
    """From bytes. `mean` and `deviation` are by channel, on a scale from 0 to 1."""
    return (picture / np.float32(255) - np.array(mean, np.float32)) / np.array(
        deviation, np.float32
    )


def dead_leaves(seed: int) -> Array:
    """Overlapping shapes of all sizes, which have about the statistics of a photograph."""
    random, size = np.random.default_rng(seed), (640, 480)
    picture = Image.new("RGB", size, "gray")
    pen = ImageDraw.Draw(picture)
    for width in np.geomspace(300, 8, 150):
        centre, half = random.random(2) * size, width * random.uniform(0.2, 0.7, 2)
        color = np.clip(random.uniform(20, 230) + random.normal(0, 20, 3), 0, 255)
        shape = pen.rectangle if random.random() < 0.7 else pen.ellipse
        shape([*(centre - half), *(centre + half)], fill=tuple(color.astype(int)))
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(1)))
