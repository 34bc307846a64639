#!/bin/sh
# Stands in for Node, so that playwright-go's version check need not start it.
if [ "$2" = --version ]; then
  exec cat "${0%/*}/installed.txt"
fi
exec "$TAPFARM_PLAYWRIGHT_NODE" "$@"
