#!/bin/sh
# Open3D reads PCD files, and links system libraries. Nothing else needs them, so without
# root this only says what to install.
"$1" -c 'import open3d' 2>/dev/null && exit 0
packages=$("$1" -c 'from languagerefer_ros.scene.open3d_library import SYSTEM_PACKAGES as p; print(p)')
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends $packages >/dev/null
else
    echo "To read PCD files, run: sudo apt install $packages"
fi
