# shellcheck shell=bash
# The Debian and Ubuntu packages that the project needs, and how they get installed.

declare -A package_groups=(
    [build]="autoconf automake libtool make gcc g++ libc6-dev libxxhash-dev uthash-dev libjansson-dev libelf-dev
        pkg-config lowdown"
    [test]="cmake man-db jq csmith libcsmith-dev libcglm-dev libstb-dev"
    [rocm]="libamdhip64-dev libamd-comgr-dev hipcc librocprim-dev"
    [examples]="gfortran libopenmpi-dev openmpi-bin libcsv-dev sqlite3 ieee-data"
    [bench]="libhwy-dev libtbb-dev"
    [lint]="git clang-format clang-tidy shellcheck flake8 mypy python3-dev python3-numpy"
    [abi]="abigail-tools"
    [python]="python3-dev python3-matplotlib python3-numpy python3-pip python3-setuptools python3-wheel"
    [fuzz]="clang libclang-rt-dev"
)

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# Before apt has fetched its lists, any package may be there.
may_be_packaged() {
    [[ -z $(apt-get indextargets) || $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# missing_packages GROUP...: older releases have no ROCm, and the tests that need it then skip.
missing_packages() {
    local group package
    for group in "$@"; do
        for package in ${package_groups[$group]}; do
            if ! is_installed "$package" && { [[ $group != rocm ]] || may_be_packaged "$package"; }; then
                echo "$package"
            fi
        done
    done
}

# install_packages GROUP...: installs what is missing or, lacking the right to, prints the command and fails.
install_packages() {
    local group missing as_root=() install=(apt-get install -y --no-install-recommends)
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here, so nothing is installed. Debian's names for what is needed:"
        for group in "$@"; do
            echo "    ${package_groups[$group]}"
        done
        return
    fi
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    echo "Missing packages: ${missing[*]}"
    if (($(id -u) != 0)); then
        as_root=(sudo)
        if ! sudo true 2>/dev/null; then
            echo "Installing them takes root or sudo. Have this run as root, then try again:"
            echo "    apt-get update && ${install[*]} ${missing[*]}"
            return 1
        fi
    fi
    # One unreachable repository fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -q || true
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} == 0)) || "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" "${missing[@]}"
}
