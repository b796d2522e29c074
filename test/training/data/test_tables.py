import pytest

from languagerefer_ros import (
    InputError,
)
from languagerefer_ros.training.data.tables import read_table

TABLE = 'scan_id,utterance,target_id\nlab,"the chair, please",7\n'


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "My sentences\n\nScan ID;UTTERANCE;Target_id\n;;\n lab ;the chair, please;7\n\n",
        "target_id\tscan_id\tutterance\n7\tlab\tthe chair, please",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    ((_, row),) = read_table(tmp_path / "t.csv", ("scan_id", "utterance", "target_id"))
    assert row == {"scan_id": "lab", "utterance": "the chair, please", "target_id": "7"}


def test_an_unquoted_comma_names_its_line(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE.replace('"', ""))
    with pytest.raises(InputError, match="line 2: 4 cells"):
        read_table(tmp_path / "t.csv", ("scan_id",))
