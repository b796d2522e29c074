import numpy as np
import pandas as pd

from languagerefer_ros.cli.main import main


def test_scannets_own_layout(data, tmp_path):
    arguments = ["--nr3d", f"{data}/formats/nr3d_official_sample.csv", "-o", str(tmp_path)]
    assert main(["prepare", f"{data}/formats/scannet", *arguments]) == 0
    made, known = (
        pd.read_parquet(folder / "scannet/objects.parquet") for folder in (tmp_path, data)
    )
    known = known[known.scan_id == "scene0000_00"].reset_index()
    assert list(made.label) == list(known.label)
    assert (made.label_110 == known.label_110.replace("otherprop", "object")).mean() > 0.9
    assert np.abs(made[["sx", "sy", "sz"]] - known[["sx", "sy", "sz"]]).median().max() < 0.02
    assert main(["prepare", f"{data}/formats/scannet", *arguments]) == 2  # nothing is overwritten
