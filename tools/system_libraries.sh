#!/bin/sh
# Open3D reads PCD files, and sounddevice a microphone. Each links system libraries that nothing
# else needs, so without root this only says what to install.
"$1" -c 'import open3d, sounddevice' 2>/dev/null && exit 0
packages=$("$1" -c 'from languagerefer_ros.files.open3d_library import SYSTEM_PACKAGES as p; print(p)')
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends $packages libportaudio2 >/dev/null
else
    echo "For PCD files and a microphone, run: sudo apt install $packages libportaudio2"
fi
