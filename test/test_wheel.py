import os
import shutil
import subprocess
import sys
from pathlib import Path

from languagerefer_ros import save_scene

ROOT = Path(__file__).parents[1]


def test_a_wheel_does_the_main_job_away_from_the_checkout(room, tmp_path):
    left_out = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "runs", "install")
    source, site = shutil.copytree(ROOT, tmp_path / "source", ignore=left_out), tmp_path / "site"
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *options, source], check=True)
    shutil.rmtree(source)
    save_scene(room, tmp_path / "scene.yaml")
    program = (
        "import sys, languagerefer_ros.cli.main as cli; print(cli.__file__)\n"
        "sys.modules.update(dict.fromkeys(['rclpy', 'open3d', 'pandas'])); sys.exit(cli.main())"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program, "ground", "scene.yaml", "go to the bed"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert output.startswith(str(site)) and "goal: x" in output
    assert (site / "share/languagerefer_ros/launch/ground.launch.py").is_file()
