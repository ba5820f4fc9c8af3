#!/bin/sh
# interop.sh SHARED MODELS COMMAND...
#
# Installs the real model servers, the programs that load our exports, Codex and MCP's official
# packages, writes synthetic models into MODELS, and runs the command.
# The tests start each server themselves, so that none outlives its test.
set -eu

maker=$1/tools/tiny-model.py
models=$2
shift 2
servers=${XDG_CACHE_HOME:-$HOME/.cache}/levi-interop

# server NAME SPECIFICATION
server() {
    stamp=$servers/$1/installed
    if [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$2" ]; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "$1 comes from conda-forge through micromamba, which is not on the PATH." >&2
        echo "Get it with 'brew install micromamba', or as one static binary by the steps at" >&2
        echo "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
        exit 1
    fi
    echo "Installing $2 from conda-forge into $servers/$1" >&2
    rm -rf "${servers:?}/$1"
    micromamba create -y -q -p "$servers/$1" --override-channels -c conda-forge "$2"
    echo "$2" >"$stamp"
}

# packages NAME PACKAGE...
packages() {
    folder=$servers/$1
    shift
    if [ -f "$folder/installed" ] && [ "$(cat "$folder/installed")" = "$*" ]; then
        return
    fi
    echo "Installing $* from npm into $folder" >&2
    rm -rf "$folder"
    mkdir -p "$folder"
    PATH=$servers/node/bin:$PATH npm install --prefix "$folder" --ignore-scripts --no-audit \
        --no-fund --loglevel=error "$@" >&2
    echo "$*" >"$folder/installed"
}

# model NAME OPTION...
model() {
    name=$1
    shift
    python3 "$maker" "$models/$name.gguf" --context 32768 "$@" >/dev/null
}

if [ ! -f "$maker" ]; then
    echo "There is no $maker: set SHARED to the folder that holds tools/." >&2
    exit 1
fi

server llama.cpp 'llama.cpp=9222=cpu*'
server ollama 'ollama=0.24.0=cpu*'
server aichat 'aichat=0.30.0'
server llm 'llm=0.28'
server codex 'codex=0.106.0'
server openai 'openai=2.29.0'
server openapi 'openapi-spec-validator=0.7'
server node 'nodejs=24'
scope=@modelcontextprotocol
packages mcp $scope/server-everything@2.4.1 $scope/conformance@0.2.0-alpha.12 \
    $scope/client@2.6.0 $scope/sdk@1.32.3

INTEROP_SENTENCE='Hello from a tiny model: café, 日本語.'
mkdir -p "$models"
model say --say "$INTEROP_SENTENCE"
model tool --say "$INTEROP_SENTENCE" --tool time_now '{}'
model write --say "$INTEROP_SENTENCE" --tool write_file '{"path":"hello.txt","content":"Hello.\n"}'

INTEROP_SERVERS=$servers
INTEROP_MODELS=$(cd "$models" && pwd)
INTEROP_NODE=$servers/node/bin/node
INTEROP_MCP=$servers/mcp
export INTEROP_SENTENCE INTEROP_SERVERS INTEROP_MODELS INTEROP_NODE INTEROP_MCP
exec "$@"
