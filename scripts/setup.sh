# shellcheck shell=bash
# Sourced by the other scripts: finds or installs what Sward needs, and says so before it installs.
# What it makes is kept in the user's cache folder, so it outlives `cargo clean` and the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sward
tools=$cache/tools
linters=$cache/linters
c_tools=$cache/c-tools

say() { echo "sward: $*" >&2; }
has() { command -v "$1" >/dev/null; }

# Whether a program, a library (lib*.so.N) or a file (/path) is on this machine.
present() {
    case $1 in
        /*) [ -e "$1" ] ;;
        lib*.so*) grep -qF "$1" <<<"$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)" ;;
        *) PATH=$PATH:/sbin:/usr/sbin has "$1" ;;
    esac
}

# Installs Debian packages. Where that cannot be done, it names them and fails.
install_packages() {
    local sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    if ! has apt-get || { [ -n "$sudo" ] && ! has sudo; }; then
        say "please install these, or your system's equivalents: $*"
        return 1
    fi
    say "installing with apt-get: $*"
    $sudo apt-get update -qq >&2 &&
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

# Takes THING=PACKAGE pairs, and installs the packages of the things that are not present.
need() {
    local pair missing=()
    for pair; do present "${pair%=*}" || missing+=("${pair#*=}"); done
    [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

# What the window loads at run time under X11.
need_x11_libraries() {
    need libX11-xcb.so.1=libx11-xcb1 libXcursor.so.1=libxcursor1 libXi.so.6=libxi6 \
        libxkbcommon-x11.so.0=libxkbcommon-x11-0
}

# Makes the conda-forge tools, which are newer than Debian's. Fails where there is no micromamba.
need_tools() {
    local file complete=yes
    for file in libshaderc.so libvulkan.so.1 libvulkan_lvp.so libVkLayer_khronos_validation.so; do
        [ -e "$tools/lib/$file" ] || complete=
    done
    [ -z "$complete" ] || return 0
    [ "$(uname)" = Linux ] && has micromamba || return 1
    say "installing shaderc, lavapipe and the Vulkan validation layer from conda-forge into $tools"
    micromamba create -q -y -p "$tools" -c conda-forge shaderc=2026.3 mesa-lavapipe=26.2.3 \
        vulkan-validation-layers=1.4.341.0 libvulkan-loader=1.4.357.0 >&2
}

need_linters() {
    [ ! -x "$linters/bin/mypy" ] || return 0
    has micromamba || { say "please install micromamba, which installs the linters"; return 1; }
    say "installing ShellCheck, Ruff and mypy from conda-forge into $linters"
    micromamba create -q -y -p "$linters" -c conda-forge shellcheck=0.11.0 ruff=0.16.9 mypy=2.3.0 \
        python=3.11 numpy pillow >&2
}

need_c_tools() {
    [ ! -x "$c_tools/bin/cppcheck" ] || return 0
    say "installing CMake, pkg-config, Cppcheck and Vulkan's headers from conda-forge into $c_tools"
    micromamba create -q -y -p "$c_tools" -c conda-forge cmake=4 make pkg-config cppcheck=2.20.1 \
        libvulkan-headers=1.4.341.0 python=3.11 >&2
}

# Makes Vulkan programs use the tools' loader, validation layer and software device.
use_tools_vulkan() {
    export LD_LIBRARY_PATH=$tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    export VK_LAYER_PATH=$tools/share/vulkan/explicit_layer.d
    VK_DRIVER_FILES=${VK_DRIVER_FILES:-$(echo "$tools"/share/vulkan/icd.d/lvp_icd.*.json)}
    export VK_DRIVER_FILES
    # Runs that give Sward a cache of their own still share the compiled shaders.
    export MESA_SHADER_CACHE_DIR=${MESA_SHADER_CACHE_DIR:-$cache/mesa}
}

# Makes sure of the glslc that `--shaders` runs: the user's choice, the SDK's, the tools' or Debian's.
need_glslc() {
    if [ -n "${GLSLC:-}" ] || [ -x "${VULKAN_SDK:-/nonexistent}/bin/glslc" ]; then
        return
    elif need_tools; then
        export GLSLC=$tools/bin/glslc
    else
        need glslc=glslc
    fi
}

# Builds the copy of shaderc that the shaderc-sys crate carries, and keeps only the library.
build_shaderc() {
    [ ! -e "$cache/shaderc/libshaderc_combined.a" ] || return 0
    need cmake=cmake make=make git=git python3=python3
    say "building shaderc into $cache/shaderc; it takes ten minutes or more, and is done only once"
    # Cargo cannot build a build-dependency alone, so an empty crate asks for the locked version.
    local work=$cache/shaderc-build
    mkdir -p "$cache/shaderc" "$work/src"
    cp "$root/Cargo.lock" "$work"
    : >"$work/src/lib.rs"
    printf '%s\n' 'package = { name = "empty", edition = "2024" }' 'workspace = {}' \
        'dependencies.shaderc-sys = "*"' >"$work/Cargo.toml"
    # Shown a folder with no library, the crate builds one, and does not pick up Debian 12's, which
    # does not link.
    SHADERC_LIB_DIR=$cache/shaderc cargo build --manifest-path "$work/Cargo.toml" --target-dir "$work/target"
    mv "$work"/target/debug/build/shaderc-sys-*/out/lib/libshaderc_combined.a "$cache/shaderc"
    rm -r "$work"
}

# Gets ready to compile: a C++ compiler and shaderc.
prepare_build() {
    has cargo || { say "please install Rust first: https://rustup.rs"; return 1; }
    need c++=g++
    if [ -n "${SHADERC_LIB_DIR:-}" ]; then
        :
    elif [ -n "${VULKAN_SDK:-}" ] && compgen -G "$VULKAN_SDK/lib/libshaderc*" >/dev/null; then
        SHADERC_LIB_DIR=$VULKAN_SDK/lib
    elif need_tools; then
        SHADERC_LIB_DIR=$tools/lib
    else
        build_shaderc
        SHADERC_LIB_DIR=$cache/shaderc
    fi
    export SHADERC_LIB_DIR

    # shaderc-sys does not notice that the folder has changed.
    if [ "$(cat "$target/shaderc-folder" 2>/dev/null)" != "$SHADERC_LIB_DIR" ]; then
        run_cargo clean --quiet --package shaderc-sys
        run_cargo clean --quiet --package shaderc-sys --release
        mkdir -p "$target"
        echo "$SHADERC_LIB_DIR" >"$target/shaderc-folder"
    fi
}

# Runs cargo in the checkout. Only cargo sees shaderc's folder, whose other libraries could upset a
# GPU driver.
run_cargo() {
    (cd "$root" && CARGO_TARGET_DIR=$target \
        LD_LIBRARY_PATH=$SHADERC_LIB_DIR${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} cargo "$@")
}

# Runs a cargo command on the dependencies that `scripts/run` built. Sward itself is built apart, with
# its assertions and overflow checks on.
run_checked() {
    local setting settings=()
    for setting in debug-assertions=true overflow-checks=true incremental=true; do
        settings+=(--config "profile.release.package.sward.$setting")
    done
    RUSTC_WORKSPACE_WRAPPER=$root/scripts/checked-rustc run_cargo "$1" "${settings[@]}" --release --locked "${@:2}"
}
