// The shop's ids.
output.tabs = { cart: "tab-cart", settings: "tab-settings" };
