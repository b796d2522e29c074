"""Build the ROS interfaces into the running virtual environment, whose ROS comes from PyPI."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

PACKAGE_XML = """<package format="3">
  <name>{name}</name> <version>0.0.0</version> <license>Apache-2.0</license>
  <description>The types of {name} that languagerefer_ros uses.</description>
  <maintainer email="maintainers@languagerefer-ros.example">languagerefer_ros</maintainer>
  <depend>action_msgs</depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
"""
CMAKE_LISTS = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(needed ament_cmake geometry_msgs std_msgs rosidl_default_generators)
  find_package(${{needed}} REQUIRED)
endforeach()
file(GLOB interfaces RELATIVE "${{PROJECT_SOURCE_DIR}}" msg/* action/*)
rosidl_generate_interfaces({name} ${{interfaces}} DEPENDENCIES geometry_msgs std_msgs)
ament_package()
"""


def build(source: Path, scratch: Path) -> None:
    print(f"Building the interfaces in {source.name}", flush=True)
    environment = os.environ | {
        "AMENT_PREFIX_PATH": sys.prefix,
        "VIRTUAL_ENV": sys.prefix,
        "PATH": f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}",
    }
    settings = {
        "CMAKE_INSTALL_PREFIX": sys.prefix,
        "CMAKE_PREFIX_PATH": sys.prefix,
        "CMAKE_PROJECT_INCLUDE": ROOT / "cmake/ros_wheels.cmake",
        "Python3_EXECUTABLE": sys.executable,
        "BUILD_TESTING": "OFF",
        "INSTALL_PYTHON_SOURCE": "OFF",
    }
    configure = ["cmake", "-GNinja", "-S", str(source), "-B", str(scratch)]
    configure += [f"-D{name}={value}" for name, value in settings.items()]
    for command in (configure, ["cmake", "--build", str(scratch), "--target", "install"]):
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stdout + done.stderr)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for fields in sorted((ROOT / "languagerefer_ros/interfaces").glob("*_msgs")):
            source = Path(shutil.copytree(fields, Path(folder, fields.name)))
            (source / "package.xml").write_text(PACKAGE_XML.format(name=fields.name))
            (source / "CMakeLists.txt").write_text(CMAKE_LISTS.format(name=fields.name))
            build(source, source / "build")
        build(ROOT, Path(folder, "build"))


if __name__ == "__main__":
    main()
