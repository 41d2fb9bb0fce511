#!/bin/sh
# Installs what the browser tests and the extension's linters need and this Debian machine lacks.
set -eu

missing=""
command -v chromium >/dev/null || missing="$missing chromium"
command -v firefox-esr >/dev/null || missing="$missing firefox-esr"
command -v npm >/dev/null || missing="$missing nodejs npm"
for package in chromium-l10n fonts-dejavu-core fonts-noto-color-emoji; do
  dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
done

if [ -n "$missing" ]; then
  as_root=""
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
fi

cd "$(dirname "$0")/../../extension"
npm ls >/dev/null 2>&1 || npm ci --ignore-scripts --no-audit --no-fund
