# Shared by the scripts: finds or installs the system tools that they need.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools="${TAPFARM_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/tapfarm}/dev"
cd "$root" || exit

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 3
}

have() { command -v "$1" >/dev/null 2>&1; }

can_apt() { have apt-get && { [ "$(id -u)" = 0 ] || have sudo; }; }

# need PROGRAM:PACKAGE... installs the Debian package of each program that is missing.
need() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    have "${pair%%:*}" || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} -eq 0 ] && return
  can_apt || die "install these first (Debian's names): ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's Chromium where there is one to be had. Elsewhere tapfarm finds Chrome or downloads a browser itself.
need_browser() {
  if ! have chromium-headless-shell && can_apt && grep -qs '^ID=debian' /etc/os-release; then
    need chromium-headless-shell:chromium-headless-shell
  fi
}

build() {
  have go || die "install Go 1.26 or later: https://go.dev/dl"
  say "Building bin/tapfarm"
  go build -o bin/ ./cmd/tapfarm
}

# npm_tools NAME PACKAGE@VERSION... installs pinned npm packages into $tools/NAME.
npm_tools() {
  local dir="$tools/$1"
  shift
  [ "$(cat "$dir/installed.txt" 2>/dev/null)" = "$*" ] && return
  have npm || die "install Node.js 20.19 or later, with npm"
  say "Installing $*"
  mkdir -p "$dir"
  npm install --silent --prefix "$dir" --ignore-scripts --no-audit --no-fund --save-exact "$@"
  echo "$*" >"$dir/installed.txt"
}

need_prettier() { npm_tools prettier prettier@3.10.3; }

# prettier --check or --write goes over the JavaScript files.
prettier() { "$tools/prettier/node_modules/.bin/prettier" --log-level warn "$1" '**/*.js'; }

# need_test_rig installs everything that the tests and benchmarks run against.
need_test_rig() {
  build &
  local building=$!
  need_browser
  need adb:adb aapt2:aapt bwrap:bubblewrap tesseract:tesseract-ocr ffmpeg:ffmpeg python3:python3 curl:curl git:git
  wait "$building"
  bin/tapfarm install-browsers --chromium
  bin/tapfarm install-mobile-drivers --all
}
