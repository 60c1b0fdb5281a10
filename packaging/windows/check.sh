# shellcheck shell=bash disable=SC2154
# Installs, transcribes, upgrades and uninstalls under Wine. Part of packaging/check.
scripts/setup +wine +wine64 +xvfb
export WINEPREFIX=$work/wine WINEDEBUG=-all
# Wine's own C library lacks functions that numpy needs.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b'
trap '/usr/lib/wine/wineserver -k || true; clean_up' EXIT

# Wine can hang, and its services would keep a pipe open.
wine() {
    timeout 600 /usr/lib/wine/wine64 "$@" >"$work/output" 2>&1 </dev/null || {
        cat "$work/output" >&2
        return 1
    }
    cat "$work/output"
}

start_display
wine wineboot --init >/dev/null
wine winecfg -v win10
user=$WINEPREFIX/drive_c/users/$(id -un)
installed=$user/AppData/Local/Programs/Dictation
entry="$user/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Dictation.lnk"
cp "$(recording)" "$user/clip.wav"
mkdir -p "$user/AppData/Roaming/dictation"
cp tests/storage/version-1/hotwords.json "$user/AppData/Roaming/dictation"

for _ in first upgrade; do
    wine dist/dictation-*-setup.exe /S
    [[ -f $entry ]]
    (cd "$user" && HF_HUB_OFFLINE=1 wine cmd /c 'AppData\Local\Programs\Dictation\dictation.cmd' transcribe clip.wav) | heard
done

wine "$installed/uninstall.exe" /S
timeout 120 /usr/lib/wine/wineserver --wait # it goes on from a copy of itself
[[ ! -e $installed && ! -e $entry ]]
cmp tests/storage/version-1/hotwords.json "$user/AppData/Roaming/dictation/hotwords.json"
