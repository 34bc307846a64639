#!/bin/sh
# Runs a hook inside its sandbox. The arguments are the interpreter and the script.
# Variables come on standard input, so that they are on no command line and never
# reach the sandbox's own program. The log goes to standard error, and the outputs
# to standard output, so that no folder of the host is writable.
cp -R /hook/. /workspace/ && cd /workspace || exit
(
  eval "$(cat)"
  exec "$@" >&2 </dev/null
) || exit
[ ! -f /tmp/agent-qa.env ] || cat /tmp/agent-qa.env
