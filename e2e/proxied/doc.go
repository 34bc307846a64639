// Package proxied tests the device lab as a team would deploy it: two servers, and an agent that reaches them
// only through a proxy, from a network namespace of its own. It needs Linux and the build tag full.
package proxied
