# shellcheck shell=bash disable=SC2154
# The validators, then the package's whole life on a bare Debian. Part of packaging/check.
if ((EUID != 0)); then
    echo "This makes a Debian system in a temporary folder, so run it as root." >&2
    exit 1
fi
scripts/setup +appstream +debootstrap +desktop-file-utils +lintian +xdotool +xvfb
package=$(echo dist/dictation_*_amd64.deb)
root=$work/root
home="/home/Jérôme Антон 山田"

dpkg-deb --raw-extract "$package" "$work/tree"
desktop-file-validate "$work"/tree/usr/share/applications/*.desktop
appstreamcli validate --no-net "$work"/tree/usr/share/metainfo/*
lintian --allow-root --fail-on error,warning "$package"

# The mounts go with their namespace, so removing the folder can never reach through them.
enter() {
    # shellcheck disable=SC2016
    unshare --mount "$1" sh -c 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" &&
        mount --bind /tmp/.X11-unix "$0/tmp/.X11-unix" && exec chroot "$0" "$@"' "$root" \
        env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}
as_root() { enter --ipc "$@"; }
as_user_offline() {
    enter --net setpriv --reuid=1000 --regid=1000 --clear-groups env HOME="$home" DISPLAY="$DISPLAY" "$@"
}

start_display
debootstrap --variant=minbase bookworm "$root" >/dev/null
mkdir "$root/tmp/.X11-unix"
cp /etc/hosts /etc/resolv.conf "$root/etc"
cp "$package" "$root/tmp/first.deb"
cp "$(recording)" "$root/tmp/clip.wav"
as_root useradd --create-home --home-dir "$home" --uid 1000 speaker
as_root apt-get install -y -qq --no-install-recommends /tmp/first.deb >/dev/null
if as_root sh -c 'command -v python3'; then
    echo "The package brought Python with it." >&2
    exit 1
fi

as_user_offline dictation transcribe /tmp/clip.wav | heard
as_user_offline LC_ALL=C.UTF-8 dictation transcribe /tmp/clip.wav --format srt --output-dir "$home/字幕"
heard <"$root$home/字幕/clip.srt" >/dev/null

settings=$root$home/.config/dictation
as_user_offline mkdir -p "$home/.config/dictation"
cp tests/storage/version-1/{hotwords.json,history.sqlite} "$settings"
printf 'version = 1\nhistory_days = 0\n' >"$settings/settings.toml"
chown -R 1000:1000 "$settings"
stored=$(cat "$settings"/* | sha256sum)
use_the_window() {
    as_user_offline dictation &
    window_opens
    # shellcheck disable=SC2016
    as_user_offline timeout 60 sh -c 'until [ "$(dictation status)" = idle ]; do sleep 1; done'
    as_user_offline dictation quit
    wait $!
}
use_the_window

sed -i 's/^Version: .*/&+1/' "$work/tree/DEBIAN/control"
dpkg-deb --root-owner-group -Znone --build "$work/tree" "$root/tmp/next.deb" >/dev/null
as_root dpkg --install /tmp/next.deb
as_user_offline dictation transcribe /tmp/clip.wav | heard
use_the_window
as_root dpkg --purge dictation
[[ ! -e $root/usr/lib/dictation && ! -L $root/usr/bin/dictation ]]
[[ $(cat "$settings"/* | sha256sum) == "$stored" ]]
