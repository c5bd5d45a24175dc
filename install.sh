#!/bin/sh
# Builds this checkout and installs it. The result does not need the checkout.
set -eu

usage() {
  echo "Usage: ./install.sh [--uninstall] [PREFIX]    PREFIX is ~/.local by default."
}
fail() {
  echo "install.sh: $*" >&2
  exit 1
}

uninstall=
[ "${1:-}" != --uninstall ] || { uninstall=yes && shift; }
case $#:${1:-} in
  1:-h | 1:--help) usage && exit ;;
  0: | 1:[!-]*) ;;
  *) usage >&2 && exit 2 ;;
esac
prefix=${1:-$HOME/.local}
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
root=$prefix/lib/toolhost
links="bin/toolhost share/man/man1/toolhost.1 share/bash-completion/completions/toolhost share/zsh/site-functions/_toolhost"

is_ours() {
  [ "$(readlink "$prefix/$1")" = "$root/$1" ]
}
if [ -e "$root" ] && [ ! -f "$root/lib/toolhost.jar" ]; then
  fail "$root is not a toolhost installation, so it was left alone. Move it, or choose another PREFIX."
fi

if [ -n "$uninstall" ]; then
  [ -e "$root" ] || fail "toolhost is not installed in $prefix."
  for link in $links; do
    if is_ours "$link"; then rm "$prefix/$link"; fi
  done
  rm -rf "$root"
  echo "Removed toolhost from $prefix. Your settings and logs are still in ${TOOLHOST_HOME:-~/.toolhost}."
  exit
fi

command -v mvn >/dev/null || fail "Maven is needed, with a JDK of version 17 or newer. Install them, and run this again."
case $prefix in *:*) fail "Java cannot load a jar whose path has a colon. Choose another PREFIX." ;; esac
umask 022
for link in $links; do
  folder=$prefix/${link%/*}
  { mkdir -p "$folder" && [ -w "$folder" ]; } || fail "cannot write to $folder. Choose another PREFIX, or use sudo."
  if [ -e "$prefix/$link" ] && ! is_ours "$link"; then
    fail "$prefix/$link is already there, and is not from this script. Remove it, or choose another PREFIX."
  fi
done
mkdir -p "$prefix/lib"
staging=$(mktemp -d "$root.XXXXXX")
trap 'rm -rf "$staging"' EXIT
trap 'exit 130' INT TERM HUP

echo "Building toolhost..."
cd -P "$(dirname "$0")"
rm -f app/target/quick/toolhost-*.tar.gz
LC_ALL=C.UTF-8 mvn -B -q -Dquick -Parchive -Dmaven.test.skip package || fail "the build failed. Nothing was installed."

# -m dates the jar now, so that start-up archives of an earlier jar are seen to be out of date.
tar -xmzof app/target/quick/toolhost-*.tar.gz -C "$staging"
[ ! -e "$root" ] || mv "$root" "$staging/previous"
mv "$staging"/toolhost-* "$root"
for link in $links; do
  ln -sf "$root/$link" "$prefix/$link"
done

# The first start makes the start-up archive, here where every user can read it.
version=$("$prefix/bin/toolhost" --version)
echo "Installed $version as $prefix/bin/toolhost"
case :$PATH: in
  *:"$prefix/bin":*) ;;
  *) echo "Add $prefix/bin to your PATH." ;;
esac
