#!/usr/bin/env bash
# Installs the last commit in each way that the manual offers, and runs it. It takes some minutes,
# since every install may compile the SQLite driver.
set -euo pipefail -m

repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Runs a command that serves, until it is ready and has served the console.
check_serving() {
  local url="" server status=0
  WAYBILL_PORT=0 WAYBILL_DATA=$(mktemp -d "$scratch/data.XXXXXX") "$@" >"$scratch/output" 2>&1 &
  server=$!
  while [ -z "$url" ]; do
    kill -0 "$server" || { cat "$scratch/output"; return 1; }
    sleep 1
    url=$(sed -n 's/.* is listening on //p' "$scratch/output")
  done
  curl -fsS -o /dev/null "$url/readyz" -o /dev/null "$url/console/" --fail-early || status=1
  grep -q 'export WAYBILL_KEY=wb_' "$scratch/output" || status=1
  kill -TERM -- "-$server"
  wait "$server" || true
  return "$status"
}

check_installed() {
  "$1" demo >/dev/null
  check_serving "$1" serve
}

install_in_project() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{"private": true, "allowScripts": {"better-sqlite3": true}}' >package.json
  npm install "$2" >/dev/null
  check_installed node_modules/.bin/waybill
  node --input-type=module -e 'await import("waybill/client"); await import("waybill/receiver")'
}

echo "npm start in a fresh clone"
git clone -q "$repository" clone
cd clone
check_serving npm start
npm pack --pack-destination "$scratch" >/dev/null 2>&1
tarball=$(echo "$scratch"/waybill-*.tgz)

echo "the tarball, in a project"
install_in_project from-tarball "$tarball"

echo "the tarball, globally"
npm install -g --prefix "$scratch/global" "$tarball" >/dev/null
check_installed "$scratch/global/bin/waybill"

echo "a Git dependency"
install_in_project from-git "git+file://$scratch/clone"

echo "All of them work."
