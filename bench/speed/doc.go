// Package speed holds the benchmarks that time whole tapfarm processes beside their peers.
// scripts/bench runs them, and docs/performance.md has their figures.
package speed
