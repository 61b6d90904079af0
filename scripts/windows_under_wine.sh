#!/usr/bin/env bash
# Runs scripts/first_release.py on Windows' Python under Wine: scripts/windows_under_wine.sh FOLDER
# Needs wine, wine64, binutils-mingw-w64-x86-64, micromamba and uv. FOLDER keeps the downloads, so a second run is quick.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$(realpath -m "${1:?Name a folder for the downloads.}")
export WINEPREFIX=$folder/prefix WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="
export KMP_AFFINITY=disabled # else PyTorch's OpenMP asks about NUMA nodes, which Wine 8 cannot answer

# Python 3.12 and later ask WMI about the machine, which Wine 8 lacks.
[ -d "$folder/python" ] || micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 -c conda-forge python=3.11
[ -d "$WINEPREFIX" ] || { mkdir -p "$WINEPREFIX" && wine winecfg -v win10; }
uv pip install --quiet --python-version 3.11 --python-platform x86_64-pc-windows-msvc \
    --target "$folder/python/Lib/site-packages" -r requirements.lock

# Wheels written in Rust draw randomness from a library that Wine 8 lacks. This one forwards to the older call.
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/forward.def"
x86_64-w64-mingw32-ld --shared --entry 0 "$folder/forward.def" -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"

# Through pipes, Windows' Python takes the code page cp1252, as it does for a redirected command.
export WINEPATH
WINEPATH=$(winepath -w "$folder/python/Library/bin")
: | (
    trap 'wine wineboot --kill --force' EXIT # Wine's taskkill leaves the app's server running, and this pipe open
    wine "$folder/python/python.exe" scripts/first_release.py
) 2>&1 | cat
