# What the scripts that install for CI share. They run as root, and leave alone what is there.

# debian PACKAGE...
# The tests start servers of their own, so Debian's are kept from starting.
debian() {
  local package missing=() status=0 policy=/usr/sbin/policy-rc.d own_policy=
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if [[ ! -e $policy ]]; then
    own_policy=$policy
    printf '#!/bin/sh\nexit 101\n' >"$policy"
    chmod +x "$policy"
  fi
  apt-get -o DPkg::Lock::Timeout=300 update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}" || status=$?
  rm -f "$own_policy"
  return "$status"
}

# conda FOLDER PROGRAM PACKAGE...
conda() {
  [[ -x $1/bin/$2 ]] || micromamba create -y -p "$1" -c conda-forge "${@:3}"
}
