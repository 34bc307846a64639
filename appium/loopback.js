// Loaded before Appium. The XCUITest driver forwards an iPhone's screen stream
// on every interface and has no setting for that, so a server that names no host gets loopback.
const { Server } = /** @type {any} */ (globalThis).process.getBuiltinModule("node:net");

Server.prototype.listen = new Proxy(Server.prototype.listen, {
  apply(listen, server, args) {
    if (typeof args[0] === "number" && typeof args[1] !== "string") {
      args = [args[0], "127.0.0.1", ...args.slice(1).filter((arg) => arg !== undefined)];
    }
    return Reflect.apply(listen, server, args);
  },
});
