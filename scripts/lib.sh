# shellcheck shell=bash
# What the scripts share: finding tools, and installing the missing ones.
# Sourcing it moves to the root of the repository. It must run on bash 3.2.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Development tools live apart from agent-attach's own state.
# shellcheck disable=SC2034 # The scripts use it.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/agent-attach-dev"

have() { command -v "$1" >/dev/null 2>&1; }

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $1"
  [ $# -lt 2 ] || say "hint: $2"
  exit 1
}

# confirm QUESTION asks on a terminal. Elsewhere, as in CI, the answer is yes.
confirm() {
  [ -t 0 ] || return 0
  local answer
  read -r -p "$1 [y/N] " answer || return 1
  case "$answer" in [yY]*) return 0 ;; *) return 1 ;; esac
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif ! have sudo; then
    die "installing needs root, and there is no sudo" "as root, run: $*"
  elif [ -t 0 ]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

# first_of COMMAND... prints the first one that is installed.
first_of() {
  local name
  for name in "$@"; do
    if have "$name"; then
      echo "$name"
      return
    fi
  done
  return 1
}

# packages_for MANAGER THING prints what the package manager calls the thing.
packages_for() {
  case "$1:$2" in
    apt-get:browser) if grep -qs '^ID.*ubuntu' /etc/os-release; then echo chromium-browser; else echo chromium; fi ;;
    brew:browser) echo --cask google-chrome ;;
    *:browser) echo chromium ;;
    brew:node) echo node ;;
    zypper:node) echo nodejs-default npm-default ;;
    *:node) echo nodejs npm ;;
    brew:*) return 1 ;;
    apt-get:Xvfb | apk:Xvfb) echo xvfb ;;
    pacman:Xvfb) echo xorg-server-xvfb ;;
    *:Xvfb) echo xorg-x11-server-Xvfb ;;
    dnf:xauth) echo xorg-x11-xauth ;;
    pacman:xauth) echo xorg-xauth ;;
    apt-get:PyQt6-WebEngine) echo python3-pyqt6.qtwebengine python3-pyqt6.qtwebchannel qt6-qpa-plugins ;;
    dnf:PyQt6-WebEngine) echo python3-pyqt6-webengine ;;
    pacman:PyQt6-WebEngine) echo python-pyqt6-webengine ;;
    apk:PyQt6-WebEngine) echo py3-pyqt6-webengine ;;
    zypper:PyQt6-WebEngine) echo python3-PyQt6-WebEngine ;;
    *) echo "$2" ;;
  esac
}

# system_install THING... installs things through the system's package manager.
system_install() {
  local manager thing names packages=""
  manager=$(first_of apt-get dnf pacman apk zypper brew) ||
    die "missing: $*; and no known package manager is here" "install by hand, then run this again"
  for thing in "$@"; do
    names=$(packages_for "$manager" "$thing") || die "$thing is missing, and $manager cannot supply it" "run this on Linux"
    packages="$packages $names"
  done
  confirm "Missing: $*. Install$packages with $manager?" || die "missing: $*" "install$packages, then run this again"
  say "Installing$packages with $manager"
  # shellcheck disable=SC2086 # One word a package.
  case "$manager" in
    apt-get)
      as_root apt-get update -qq
      as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $packages
      ;;
    dnf) as_root dnf install -y $packages ;;
    pacman) as_root pacman -S --needed --noconfirm $packages ;;
    apk) as_root apk add $packages ;;
    zypper) as_root zypper --non-interactive install $packages ;;
    brew) brew install $packages ;;
  esac >&2
}

# conda_install FOLDER PACKAGE makes an environment with a conda-forge package. Given as a URL, it comes without what it needs.
conda_install() {
  local client
  client=$(first_of micromamba mamba conda) ||
    die "$2 is missing, and there is no micromamba, mamba or conda to install it with" "install one of them, or put $2 on PATH"
  confirm "Missing: $2. Install it from conda-forge into $1?" || die "$2 is missing" "put it on PATH, then run this again"
  say "Installing $2 into $1"
  "$client" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "$2" >&2
}

need_go() {
  have go || die "Go is not installed" "get it from https://go.dev/dl/"
}

need_node() {
  { have node && have npm; } || system_install node
}

need_browser() {
  need_go
  # Built first, so that a failed build is not taken for a missing browser.
  CGO_ENABLED=0 go build -o bin/ ./scripts/find-browser
  bin/find-browser >/dev/null 2>&1 && return
  # A wrong AGENT_ATTACH_BROWSER is not cured by installing another browser.
  [ -n "${AGENT_ATTACH_BROWSER:-}" ] || system_install browser
  bin/find-browser >/dev/null
}

# need_conda_program VARIABLE PROGRAM PACKAGE exports the program's path in the variable.
need_conda_program() {
  local program=${!1:-}
  if [ -n "$program" ]; then
    have "$program" || die "$1 is $program, which is no program" "correct it, or unset it to have one installed"
  elif have "$2"; then
    program=$2
  else
    program="$tools/$3/bin/$2"
    [ -x "$program" ] || conda_install "$tools/$3" "$3"
  fi
  export "$1=$(command -v "$program")"
}

need_real_apps() {
  need_conda_program CODE_SERVER code-server code-server
  need_conda_program JUPYTER_LAB jupyter-lab jupyterlab
}
