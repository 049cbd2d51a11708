#!/bin/bash
# The Python package, as pip installs it. PYTHON names the interpreter.
# shellcheck disable=SC2317 # functions run through `ok`

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

python=${PYTHON:-/usr/bin/python3}
if [[ ! -e ${top_builddir:?}/.libs/libjitprim.so ]]; then
    skip "the Python package" "this build has no shared library"
    done_testing
fi
if ! "$python" -c 'import setuptools, pip, numpy, os, sysconfig, tomllib
os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null; then
    missing "the Python package" "$python is not 3.11 or later with its headers, numpy, pip and setuptools"
    done_testing
fi

# From a copy, since pip builds where the source is.
install_package() {
    mkdir -p "$work/source/lib" && cp -RL --no-preserve=mode "$top_srcdir"/{python,include} "$work/source" &&
        cp -R --no-preserve=mode "$top_srcdir/lib/api" "$work/source/lib" && rm -rf "$work/source/python/build" &&
        "$python" -m pip install --no-index --no-build-isolation --no-deps --no-cache-dir --target "$work/site" \
            "$work/source/python"
}
ok "pip installs the package" install_package
ok "with its type hints" test -e "$work/site/jitprim/py.typed"

unset JITPRIM_LIBRARY
export PYTHONPATH=$work/site PYTHONDONTWRITEBYTECODE=1 JITPRIM_CACHE_DIR=$top_builddir/t/cache
export LD_LIBRARY_PATH=$top_builddir/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
mapfile -t modules < <(basename -s .py "$top_srcdir"/python/tests/test_*.py)
subtests Python "$python" "$top_srcdir/python/tests/tap.py" "${modules[@]}"
done_testing
