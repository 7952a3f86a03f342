# shellcheck shell=bash
# Puts on PATH a Rust that can build for the browser: the usual one if it can, or else conda-forge's.

target=wasm32-unknown-unknown

has_target() {
    [[ -d $(rustc --print target-libdir --target "$target") ]]
}

find_toolchain() {
    local version=1.96.0 folder=${XDG_CACHE_HOME:-$HOME/.cache}/xval-web/rust
    has_target && return
    if [[ ! -d $folder/lib/rustlib/$target ]]; then
        rustup target add "$target" && return
        if ! command -v micromamba >/dev/null; then
            echo "error: Rust lacks the target $target; add it with rustup, or install micromamba" >&2
            return 1
        fi
        micromamba create --yes --quiet --prefix "$folder" --channel conda-forge \
            "rust=$version" "rust-std-$target=$version"
    fi
    export PATH=$folder/bin:$PATH
}

find_toolchain
