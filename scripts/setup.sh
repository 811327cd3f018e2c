# shellcheck shell=bash
# Brings .venv and the system's GL libraries up to date. Sourced by the other scripts,
# which set `root` to the checkout. Written for bash 3.2, which is what macOS ships.

venv=${root:?}/.venv
tools=$root/.tools
stamp=$venv/.fxloom-stamp

say() { printf 'fxloom: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# set_up run|edit|dev|all: each level adds to the one before it. "edit" adds what the editor needs, "dev" what
# the first tier of tests and the static checks need, and "all" the browser, npm and .NET for the second tier.
# Standard input and output belong to the command that runs afterwards.
set_up() {
    [[ $OSTYPE != linux* ]] || has_gl || install_packages gl
    [[ $OSTYPE != linux* || $1 == run ]] || has_qt_libraries || install_packages qt
    local scope=run
    if [[ $1 == dev || $1 == all ]]; then scope=dev; fi
    [[ $scope != dev ]] || has_test_tools || install_packages tests
    [[ $1 != all ]] || has_browser || install_packages browser
    [[ $1 != all ]] || has npm || install_packages node
    [[ $1 != all ]] || has_dotnet || with_lock install_dotnet
    is_synced "$scope" || with_lock sync_venv "$scope"
} </dev/null >&2

# run_tests ENVIRONMENT [ARGS]: replaces this process with that environment's `pytest ARGS`.
run_tests() {
    # The tests' pictures are small, so llvmpipe would spend longer optimising a shader than running it.
    export GALLIVM_PERF=${GALLIVM_PERF-nopt}
    # OpenBLAS's threads would spin in every process that a test starts.
    export OPENBLAS_NUM_THREADS=${OPENBLAS_NUM_THREADS-1}
    # xdist's own order is by the number of tests, which leaves some of the longest files to the end.
    PATH=$1/bin:$PATH exec pytest -n 2 --dist loadfile --no-loadscope-reorder "${@:2}"
}

# The kernel drops this lock with the process, so a killed start cannot block the next one.
with_lock() (
    mkdir -p "$tools" || fail "cannot set up in $root, which must be writable"
    exec 9>"$tools/lock"
    if has flock; then
        flock 9
    else
        python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'
    fi
    "$@"
)

# The Python environment

# All that an installation depends on. The graphs count because installing copies them. Checksums
# notice what modification times miss: deletions, renames and files restored with their old dates.
fingerprint() (
    cd "$root" && pwd && find -L pyproject.toml uv.lock graphs -type f -exec cksum {} +
)

is_synced() {
    [[ -f $stamp && -x $venv/bin/python && -x $venv/bin/fxloom ]] || return 1
    local recorded current
    recorded=$(<"$stamp")
    current=$(fingerprint)
    [[ $recorded == "dev $current" || $recorded == "$1 $current" ]]
}

sync_venv() {
    local scope=$1 current uv
    # Another start may have done the work while this one waited for the lock.
    if is_synced "$scope"; then return; fi
    # A developer's tools stay, and stay current, whichever script syncs.
    if [[ -e $venv/bin/pytest ]]; then scope=dev; fi

    say "setting up $venv"
    uv=$(find_uv) || exit
    current=$(fingerprint)
    if venv_has_moved; then rm -rf "$venv"; fi
    rm -f "$stamp"

    # uv picks a Python that pyproject.toml allows, and downloads one if the machine has none.
    local sync=("$uv" sync --project "$root" --frozen --inexact --all-extras --compile-bytecode)
    sync+=(--reinstall-package fxloom)
    if [[ $scope == run ]]; then sync+=(--no-dev); fi
    unset VIRTUAL_ENV
    export UV_PROJECT_ENVIRONMENT=$venv
    # The cache comes first, so that editing a graph does not call for a network.
    "${sync[@]}" --offline --quiet 2>/dev/null || "${sync[@]}" ||
        fail "could not set up Python 3.11 to 3.13 with the packages in uv.lock; see the message above"
    # uv compiles only what it copies, and Python may be set to keep no bytecode of its own.
    "$venv/bin/python" -m compileall -qq "$root/runtime" "$root/nodes" "$root/editor" || true

    printf '%s %s\n' "$scope" "$current" >"$stamp"
}

# A venv's scripts name it by its absolute path, so those of a copy would run the original.
venv_has_moved() {
    if [[ -f $stamp ]]; then
        local made_for
        IFS= read -r made_for <"$stamp"
        [[ ${made_for#* } != "$root" ]]
    else
        [[ -d $venv ]] && ! grep -qsF "$venv" "$venv/bin/activate"
    fi
}

find_uv() {
    if command -v uv; then return; fi
    local uv=$tools/uv/bin/uv
    if ! "$uv" --version >/dev/null 2>&1; then
        say "installing uv into $tools"
        { python3 -m venv --clear "$tools/uv" && "$tools/uv/bin/python" -m pip install --quiet uv; } >&2 ||
            fail "could not install uv: that needs a network, and python3 with venv (python3-venv on Debian)"
    fi
    printf '%s\n' "$uv"
}

# The .NET SDK, which compiles and runs the Unity exports

has_dotnet() {
    [[ -x $tools/dotnet/lib/dotnet/dotnet ]] || { has dotnet && dotnet --list-sdks | grep -qE '^([89]|[1-9][0-9])\.'; }
}

# Debian has no package of it. This is never fatal, since only those tests need it.
install_dotnet() {
    if has_dotnet; then return; fi
    local conda
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        say "installing the .NET SDK into $tools"
        if "$conda" create --yes --quiet --prefix "$tools/dotnet" --override-channels --channel conda-forge dotnet-sdk=8; then
            return
        fi
    done
    say "the second tier of tests needs the .NET SDK, version 8 or later; install it, or install micromamba and run this again"
}

# System packages

# Looking for the files takes no time, where asking the package manager would slow every start.
has_library() {
    local path
    for path in /usr/lib/*-linux-*/"$1" /usr/lib64/"$1" /usr/lib/"$1"; do
        if [[ -e $path ]]; then return; fi
    done
    return 1
}

has_gl() {
    has_library libEGL.so.1 && has_library libGL.so.1 &&
        has_library libEGL_mesa.so.0 && has_library dri/swrast_dri.so
}

has_qt_libraries() {
    local name
    for name in dbus-1.so.3 fontconfig.so.1 glib-2.0.so.0 X11-xcb.so.1 xkbcommon-x11.so.0 wayland-cursor.so.0 \
        xcb-{cursor.so.0,icccm.so.4,keysyms.so.1,randr.so.0,shape.so.0,sync.so.1,xfixes.so.0}; do
        has_library "lib$name" || return
    done
}

has_browser() { has chromium || has chromium-browser || has google-chrome; }

has_font() { [[ -n $(find /usr/share/fonts -name "$1" -print -quit 2>/dev/null) ]]; }

has_test_tools() {
    has glslangValidator && has spirv-cross && has ffmpeg &&
        { [[ $OSTYPE != linux* ]] || { has Xvfb && has xauth && has_font DejaVuSans.ttf && has_font 'DroidSansFallback*'; }; }
}

# install_packages gl|qt|tests|browser|node: never fatal, since much of fxloom works without any.
install_packages() {
    local purpose apt dnf pacman brew
    case $1 in
    gl)
        purpose="rendering needs OpenGL libraries"
        apt="libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri"
        dnf="libglvnd-egl libglvnd-glx mesa-libEGL mesa-dri-drivers"
        pacman="libglvnd mesa"
        brew=mesa
        ;;
    qt)
        purpose="the editor needs Qt's system libraries"
        apt="libdbus-1-3 libfontconfig1 libglib2.0-0 libx11-xcb1 libxkbcommon-x11-0 fonts-dejavu-core"
        apt+=" libwayland-client0 libwayland-cursor0 "
        apt+=$(echo libxcb-{cursor0,glx0,icccm4,image0,keysyms1,randr0,render-util0,shape0,shm0,sync1,util1,xfixes0,xkb1})
        dnf="dbus-libs fontconfig glib2 libX11-xcb libxkbcommon-x11 libwayland-cursor"
        dnf+=" xcb-util-cursor xcb-util-keysyms xcb-util-wm"
        pacman="dbus fontconfig glib2 libxkbcommon-x11 wayland xcb-util-cursor xcb-util-keysyms xcb-util-wm"
        brew=
        ;;
    tests)
        purpose="the tests need glslang, SPIRV-Cross, ffmpeg, Xvfb, and fonts with Arabic and Japanese"
        apt="glslang-tools spirv-cross ffmpeg xvfb xauth fonts-dejavu-core fonts-droid-fallback"
        dnf="glslang spirv-cross ffmpeg-free xorg-x11-server-Xvfb xorg-x11-xauth"
        dnf+=" dejavu-sans-fonts google-droid-sans-fonts"
        pacman="glslang spirv-cross ffmpeg xorg-server-xvfb xorg-xauth ttf-dejavu ttf-droid"
        brew="glslang spirv-cross ffmpeg"
        ;;
    browser)
        purpose="the second tier of tests needs Chromium"
        apt=chromium dnf=chromium pacman=chromium brew=chromium
        ;;
    node)
        purpose="checking the web player and fetching Godot need npm"
        apt="nodejs npm" dnf="nodejs npm" pacman="nodejs npm" brew=node
        ;;
    esac

    if has apt-get; then
        with_lock apt_install "$1" "$apt" ||
            say "$purpose; run: sudo apt-get update && sudo apt-get install $apt"
    elif has dnf; then
        say "$purpose; run: sudo dnf install $dnf"
    elif has pacman; then
        say "$purpose; run: sudo pacman -S --needed $pacman"
    elif has brew; then
        say "$purpose; run: brew install $brew"
    else
        say "$purpose; if missing, install this system's equivalent of: $apt"
    fi
}

# apt_install NAME PACKAGES
apt_install() {
    # A failure stands for an hour, so that a machine with no network or no sudo still starts quickly.
    local failed=$tools/$1-failed
    if [[ -f $failed && -n $(find "$failed" -mmin -60) ]]; then return 1; fi

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if [[ $EUID != 0 ]]; then apt=(sudo -n "${apt[@]}"); fi
    if "${apt[@]}" --version >/dev/null 2>&1; then
        say "installing $2"
        # One unreachable source fails the update, though the others may hold all that is needed.
        "${apt[@]}" update || true
        # shellcheck disable=SC2086 # The list is meant to split into words.
        if "${apt[@]}" install --yes --no-install-recommends $2 >/dev/null; then return; fi
    fi
    touch "$failed"
    return 1
}
