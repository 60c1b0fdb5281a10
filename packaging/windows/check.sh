# shellcheck shell=bash disable=SC2154
# Installs, transcribes, upgrades, types, opens the window and uninstalls under Wine. Part of packaging/check.
scripts/setup +gcc-mingw-w64-x86-64-win32 +wine +wine64 +xdotool +xvfb
models=${DICTATION_MODELS:-.cache/models}
unset DICTATION_MODELS
export WINEPREFIX=$work/wine WINEDEBUG=-all
# Wine's own C library lacks functions that numpy needs.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b'
trap '/usr/lib/wine/wineserver -k || true; clean_up' EXIT

# Wine can hang. With that C library, Python takes pipes for its streams, but no files.
wine() { true | timeout 600 /usr/lib/wine/wine64 "$@" 2>&1 | cat; }

start_display
# First, and for good: otherwise Wine's services would keep one of those pipes open.
mkdir "$WINEPREFIX"
/usr/lib/wine/wineserver --persistent &>/dev/null
timeout 600 /usr/lib/wine/wine64 winecfg -v win10 &>/dev/null
user=$WINEPREFIX/drive_c/users/$(id -un)
installed=$user/AppData/Local/Programs/Dictation
entry="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Dictation.lnk"
cp "$(recording)" "$user/clip.wav"
as_m4a "$user/clip.m4a"
mkdir -p "$user/AppData/Roaming/dictation"
cp tests/storage/version-1/hotwords.json "$user/AppData/Roaming/dictation"

# Wine 8 lacks three of Windows' libraries. What asks for them does well without their answers.
stand_in() {
    objdump -p "$installed"/runtime/Lib/site-packages/"$1" |
        awk -v dll="DLL Name: $2" '$0 ~ dll {on = 1} !NF {on = 0}
            on && $2 ~ /^[0-9]+$/ {print "__declspec(dllexport) void *" $3 "() { return 0; }"}' |
        sort -u | x86_64-w64-mingw32-gcc -shared -x c - -o "$3/$2"
}

for _ in first upgrade; do
    wine dist/dictation-*-setup.exe /S
    [[ -f $entry ]]
    stand_in safetensors/_safetensors_rust.pyd bcryptprimitives.dll "$installed/runtime"
    (cd "$user" && HF_HUB_OFFLINE=1 wine cmd /c 'AppData\Local\Programs\Dictation\dictation.cmd' transcribe clip.m4a) | heard
done

# While a command runs, an upgrade gives up and removes nothing.
wine "$installed/runtime/python.exe" -I -c "import os, time
open('C:/running', 'w').close()
while os.path.exists('C:/running'): time.sleep(0.2)" &
running=$!
until [[ -e $WINEPREFIX/drive_c/running ]]; do sleep 0.2; done
touch "$installed/runtime/kept"
wine dist/dictation-*-setup.exe /S && exit 1
rm "$installed/runtime/kept" "$WINEPREFIX/drive_c/running"
wait "$running"

stand_in PySide6/Qt6Core.dll icuuc.dll "$installed/runtime"
stand_in PySide6/plugins/platforms/qwindows.dll mscms.dll "$installed/runtime"

# A model from a folder takes the converter, which nothing else loads.
wine "$installed/runtime/python.exe" -I -m dictation transcribe "$user/clip.wav" \
    --model "$models/whisper-base" | heard

wine "$installed/runtime/python.exe" -I packaging/windows/try_desktop.py

wine start /unix "$entry" >/dev/null &
window_opens

# It has to end the running app first.
wine "$installed/uninstall.exe" /S
# It goes on from a copy of itself.
for _ in {1..120}; do [[ -e $entry ]] && sleep 1; done
[[ ! -e $installed && ! -e $entry ]]
cmp tests/storage/version-1/hotwords.json "$user/AppData/Roaming/dictation/hotwords.json"
