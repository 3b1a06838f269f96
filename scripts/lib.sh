# Functions shared by the scripts. Source this file from the repository root.

# The packages required to build shadebox and to render without a GPU.
BASE_PACKAGES=(build-essential ca-certificates curl libegl1 libegl-mesa0 libgl1-mesa-dri)

# install_packages NAME...: installs the named Debian packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "note: apt-get was not found; install your system's equivalents of: $*" >&2
        return
    fi
    local name missing=() sudo=()
    for name; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] || missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs the base packages, and Rust through rustup if there is no cargo.
install_toolchain() {
    install_packages "${BASE_PACKAGES[@]}"
    PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null || curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
}

# Builds a release binary and sets SHADEBOX to its path, unless SHADEBOX is already set.
build_binary() {
    [ -z "${SHADEBOX:-}" ] || return 0
    install_toolchain
    cargo build --release --locked
    SHADEBOX=${CARGO_TARGET_DIR:-target}/release/shadebox
}

# fetch_repository OWNER/NAME COMMIT: clones a repository into the corpus directory if it is missing. Prints its path.
fetch_repository() {
    local directory=${SHADEBOX_CORPUS:-$HOME/.cache/shadebox-corpus}/${1#*/}
    if [ ! -d "$directory" ]; then
        install_packages git >&2
        rm -rf "$directory.partial"
        git clone --quiet "https://github.com/$1" "$directory.partial" &&
            git -C "$directory.partial" checkout --quiet "$2" &&
            mv "$directory.partial" "$directory" || return
    fi
    echo "$directory"
}
