#!/bin/bash
# ./quickstart's decisions, in a copy whose tools are mocks: nothing is installed or built.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

checkout="$work/a checkout"
mkdir -p "$checkout"/build{-aux,/examples} "$work/mocks" "$work/elsewhere"
cp "$top_srcdir/quickstart" "$checkout"
cp "$top_srcdir/build-aux/packages.sh" "$checkout/build-aux"
touch "$checkout"/{configure,Makefile.in,build/Makefile}
echo "the README" >"$checkout/README"
cd "$work/elsewhere" || exit

# mock PATH: its body comes on standard input.
mock() {
    { echo '#!/bin/bash' && cat; } >"$1"
    chmod +x "$1"
}

export calls=$work/calls
mock "$work/mocks/id" <<'END'
echo "${user:-1000}"
END
mock "$work/mocks/sudo" <<'END'
[[ $sudoer ]] && user=0 "$@"
END
mock "$work/mocks/dpkg-query" <<'END'
[[ " $absent " != *" ${!#} "* ]] && echo installed
END
mock "$work/mocks/apt-cache" <<'END'
[[ " $unpackaged " == *" $2 "* ]] || echo "  Candidate: 1.0"
END
mock "$work/mocks/apt-get" <<'END'
[[ $1 != indextargets ]] || exec echo "MetaKey: main/Packages"
echo "user ${user:-1000}: apt-get $*" >>"$calls"
END
mock "$work/mocks/make" <<'END'
cat >/dev/null
echo "make $*" >>"$calls"
[[ ${!#} != "$broken" ]] || { echo "what make said" && exit 2; }
END
mock "$checkout/build/config.status" <<'END'
echo "config.status $*" >>"$calls"
END
mock "$checkout/build/examples/textstats" <<'END'
cat -- "$1"
END

# gives STATUS [VARIABLE=VALUE...] -- ARGUMENT...
gives() {
    local status=$1 settings=()
    while shift && [[ $1 != -- ]]; do
        settings+=("$1")
    done
    : >"$calls"
    env ROCM_PATH= PATH="$work/mocks:$PATH" "${settings[@]}" "$checkout/quickstart" "${@:2}" >output 2>errors
    local actual=$?
    cat output errors "$calls"
    ((actual == status))
}

called() {
    grep -qE "$1" "$calls"
}

prints_command() {
    grep -qxF "    apt-get update && apt-get install -y --no-install-recommends $1" errors && [[ ! -s $calls ]]
}

runs_on() {
    gives 0 -- "${@:2}" && [[ $(<output) == "$1" ]] && ! called apt-get
}

installs_as_root() {
    gives 0 absent="g++ hipcc" "$1" -- && called '^user 0: apt-get update' &&
        called '^user 0: apt-get install .*recommends g\+\+$'
}

advises() {
    gives 1 absent="g++ uthash-dev hipcc librocprim-dev" unpackaged=librocprim-dev -- "${@:2}" && prints_command "$1"
}

tests_after_installing() {
    gives 0 user=0 absent="jq hipcc" "$1" -- check && called "install .*recommends $2\$" &&
        called 'config.status --recheck' && called '^make .* check$'
}

shows_failed_build() {
    gives 1 broken="-j$(nproc)" -- && grep -q "what make said" errors
}

echo "some text" >"-a \$(name)"
ok "the README is the default" runs_on "the README"
ok "a file's name stays text, relative to the caller" runs_on "some text" "-a \$(name)"
ok "standard input reaches the example" runs_on "piped" - <<<"piped"
ok "root installs what is missing" installs_as_root user=0
ok "a sudoer does so through sudo" installs_as_root sudoer=yes
ok "others get the command" advises "g++ uthash-dev"
ok "check needs no root for a ROCm that is not packaged" gives 0 absent=hipcc unpackaged=hipcc -- check
ok "check leaves AMD's own ROCm alone" tests_after_installing ROCM_PATH=/somewhere jq
if [[ -d /opt/rocm ]]; then
    skip "check installs the distribution's ROCm" "AMD's own is in /opt/rocm"
else
    ok "check installs the distribution's ROCm" tests_after_installing ROCM_PATH= "jq hipcc"
    ok "or gives the command, with what is packaged" advises "g++ uthash-dev hipcc" check
fi
ok "failing tests fail check" gives 2 broken=check -- check
ok "a failed build is shown" shows_failed_build
ok "two files are refused" gives 2 -- one two
done_testing
