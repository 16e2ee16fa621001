# shellcheck shell=bash
# Installs dependencies and builds. Sourced by the scripts in the project's root.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
export MOULAGE_DEPS=${MOULAGE_DEPS:-$root/.deps}

# use_environment NAME: puts an environment first on PATH, installing it when its file has changed.
# "build" is environment.yml, and any other is environments/NAME.yml.
use_environment() {
  local prefix=$MOULAGE_DEPS/$1 file=$root/environments/$1.yml
  [[ $1 != build ]] || file=$root/environment.yml
  if ! cmp -s "$file" "$prefix/installed.yml"; then
    mkdir -p "$MOULAGE_DEPS"
    (
      flock 9
      cmp -s "$file" "$prefix/installed.yml" || install_environment "$file" "$prefix"
    ) 9>"$prefix.lock" >&2
  fi
  PATH=$prefix/bin:$PATH
}

install_environment() {
  local file=$1 prefix=$2 installer
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "Moulage installs its dependencies with micromamba, mamba or conda, and none is on PATH."
    echo "Get one: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    exit 1
  fi
  echo "Installing ${file#"$root"/} into $prefix"
  rm -rf "$prefix"
  "$installer" env create --yes --quiet --prefix "$prefix" --file "$file" || exit 1
  cp "$file" "$prefix/installed.yml"
}

# use_node_packages FOLDER: installs FOLDER/package.json when it has changed.
use_node_packages() {
  local folder=$1
  if ! cmp -s "$folder/package.json" "$folder/node_modules/.installed.json"; then
    (cd "$folder" && npm install --include=dev --no-package-lock --no-audit --no-fund --loglevel=error) >&2
    cp "$folder/package.json" "$folder/node_modules/.installed.json"
  fi
}

# use_studio: installs what Studio needs beyond the engine, which is Qt and its icons.
use_studio() {
  # In a subshell, since the tools of that environment should not hide the build's.
  (use_environment studio && use_node_packages "$root/apps/studio")
}

# install_debian_package NAME...: fails unless we are root, or can be without a password.
install_debian_package() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo --non-interactive "${apt[@]}")
  echo "Installing Debian's $*" >&2
  "${apt[@]}" update >&2 && "${apt[@]}" install --yes --no-install-recommends "$@" >&2
}

# configure PRESET [OPTION=VALUE...]: runs CMake unless the build folder already has those options.
configure() {
  local preset=$1 folder=$root/build/$1 option current=true
  shift
  # Packages keep their own file times, so Ninja would not notice a new compiler or library.
  [[ $folder/build.ninja -nt $MOULAGE_DEPS/build/installed.yml ]] || rm -rf "$folder"
  [[ -f $folder/build.ninja ]] || current=false
  for option in "$@"; do
    grep -qsx "${option%%=*}:[A-Z]*=${option#*=}" "$folder/CMakeCache.txt" || current=false
  done
  # An activated environment's flags would point the compiler at other headers and libraries.
  $current || env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS \
    cmake -S "$root" --preset "$preset" --log-level=WARNING "${@/#/-D}" >&2
}

# build PRESET TARGET...: silent when there is nothing to do.
build() {
  local folder=$root/build/$1
  shift
  NINJA_STATUS='[%f/%t] ' flock "$folder" ninja -C "$folder" -j "$(nproc)" "$@" |
    { grep --line-buffered -vE '^ninja: (Entering directory|no work)|Re-checking globbed' || true; } >&2
}
