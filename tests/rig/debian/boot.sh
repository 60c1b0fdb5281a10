#!/bin/bash
# The first process of a machine. Usage: boot.sh FOLDER LOWER-LAYERS [SOURCE TARGET]...
# Changes go to FOLDER/changes. It ends with its standard input, and all other processes with it.
set -eu
folder=$1
rm -rf "$folder/work"
mkdir -p "$folder"/{changes,work,root}
# Unless it is volatile, ending it waits until the whole disk is written.
mount -t overlay -o "volatile,lowerdir=$2,upperdir=$folder/changes,workdir=$folder/work" \
    overlay "$folder/root"
cd "$folder/root"
shift 2

mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t tmpfs tmpfs run
mount -t tmpfs tmpfs tmp
mkdir -m 1777 tmp/.X11-unix
# No real screen, keyboard or sound card is within reach.
mount -t tmpfs -o mode=755 tmpfs dev
cp -a /dev/{null,zero,full,random,urandom,tty,fd,stdin,stdout,stderr} dev
mkdir -m 1777 dev/shm dev/pts
mount -t devpts -o ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
while (($#)); do
    mkdir -p ".$2"
    mount --bind "$1" ".$2"
    shift 2
done

# Not chroot, under which Firefox and the portal cannot make their sandboxes.
pivot_root . mnt
/usr/bin/umount --lazy /mnt
echo up
read -r || true
