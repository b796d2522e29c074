import numpy as np
import pytest

from languagerefer_ros import InputError
from languagerefer_ros.files.point_files import read_points

VERTICES = "element vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
VERTICES += "property uint id\n"
FACES = "element face 1\nproperty list uchar int vertex_indices\n"
CAMERA = "element camera 1\nproperty float focal\n"  # as PCL writes it
POINTS, IDS = [[1, 2, 3], [4, 5, 6]], [7, 2**32 - 1]
ROWS = {
    "ascii": {
        VERTICES: b"1 2 3 7.0\r\n\r\n4 5 6 4294967295 \n",
        FACES: b"3 0 1 0\n",
        CAMERA: b"5\n",
    },
    "binary_big_endian": {
        VERTICES: np.array(list(zip(POINTS, IDS, strict=True)), "3>f4,>u4").tobytes(),
        FACES: b"\3" + np.array([0, 1, 0], ">i4").tobytes(),
        CAMERA: bytes(4),
    },
}


def ply(encoding, *elements):
    header = f"ply\r\nformat {encoding} 1.0\ncomment café\n{''.join(elements)}end_header\n"
    return header.encode("latin-1") + b"".join(ROWS[encoding][element] for element in elements)


@pytest.mark.parametrize("encoding", ROWS)
@pytest.mark.parametrize("elements", [(VERTICES, FACES, CAMERA), (CAMERA, FACES, VERTICES)])
def test_vertices_keep_their_integers_among_other_elements(tmp_path, encoding, elements):
    (tmp_path / "a.ply").write_bytes(ply(encoding, *elements))
    file = read_points(tmp_path / "a.ply")
    assert (file.points.tolist(), file.fields["id"].tolist()) == (POINTS, IDS)
    assert file.fields["id"].dtype == np.uint32


@pytest.mark.parametrize("encoding", ROWS)
def test_a_file_cut_anywhere_is_refused(tmp_path, encoding):
    whole = ply(encoding, FACES, VERTICES)
    # Text that is cut within its last number cannot be told from a whole file.
    for length in range(len(whole.removesuffix(b"294967295 \n"))):
        (tmp_path / "a.ply").write_bytes(whole[:length])
        with pytest.raises(InputError, match="cut short"):
            read_points(tmp_path / "a.ply")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (b"vertex 2", b"vertex 9000000000", "points in"),
        (b"vertex 2", b"vertex 0", "empty"),
        (b"uint id", b"text id", "no .ply point cloud"),
        (b"uint id", b"list uchar int id", "has a list, id"),
    ],
)
@pytest.mark.parametrize("encoding", ROWS)
def test_a_bad_header_is_named(tmp_path, encoding, right, wrong, cause):
    (tmp_path / "a.ply").write_bytes(ply(encoding, VERTICES).replace(right, wrong))
    with pytest.raises(InputError, match=cause):
        read_points(tmp_path / "a.ply")
