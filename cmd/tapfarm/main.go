// Command tapfarm runs UI tests written in plain language on phones and in browsers.
package main

import "tapfarm/internal/cli"

func main() { cli.Main() }
