package mutation

import "tapfarm/examples/shop"

func exampleShop() app {
	var (
		email    = steps(`Type "ada@example.com" into Email`)
		password = then(email, `Type "correct-horse" into Password`)
		signIn   = then(password, `Tap "Sign in"`)
		signedIn = sees(signIn, "Hello, Ada")

		create  = steps(`Tap Create account`)
		name    = then(create, `Type "Grace" into Name`)
		signUp  = then(name, `Type "grace@example.com" into Email`, `Tap Sign up`)
		refused = sees(name, "New account")

		guest    = steps(`Tap "Browse as guest"`)
		search   = then(guest, `Type "mug" into Search`)
		searched = sees(search, "10 products")
		add      = then(guest, `Tap "Add" next to "Cobalt Mug"`)
		cart     = then(add, `Tap Cart`)
		inCart   = sees(cart, "Total: $12.00")
		more     = then(cart, `Tap "Increase quantity"`)
		doubled  = sees(more, "Total: $24.00")
		remove   = then(cart, `Tap Remove`)
		confirm  = then(remove, `Tap "Yes, remove"`)
		removed  = sees(confirm, "Your cart is empty")
		checkout = then(cart, `Tap Checkout`)
		fullName = then(checkout, `Type "Ada Lovelace" into Full name`)
		postcode = then(checkout, `Type "SW1Y 4JH" into Postcode`)
		express  = then(checkout, `Tap "Express, $9.00"`)
		order    = then(fullName, `Type "12 High Street" into Address`, `Type London into City`, `Type "SW1Y 4JH" into Postcode`, `Check "I accept the terms"`, `Tap "Place order"`)
		ordered  = sees(order, "Thank you for your order")

		addToCart = then(guest, `Tap "Cobalt Mug"`, `Tap Add to cart`)
		added     = sees(addToCart, "Added to cart")

		settings = then(guest, `Tap Settings`)
		darkMode = then(settings, `Turn on Dark mode`)
		inPrefs  = sees(darkMode, "Preferences")
		signOut  = then(signIn, `Tap Settings`, `Tap Sign out`)
		out      = sees(signOut, "Gear for the long way round")
	)
	const (
		signInButton = `<button id="sign-in" class="primary">Sign in</button>`
		guestLink    = `<a id="guest" class="plain" href="#/products">Browse as guest</a>`
		emailLabel   = `<label for="email">Email</label>`
		addButton    = `<button class="add">Add</button>`
		addWiring    = `find('.add', row).onclick = () => addToCart(product);`
		overlay      = `<div style="position:fixed;inset:0;z-index:9;background:#0008"></div>`
	)
	return app{name: "shop", altered: shop.Altered, drifts: []mutation{
		short(change("synonym: log in", signedIn, `primary">Sign in<`, `primary">Log in<`)),
		change("synonym, new id and tag", signedIn, signInButton, `<input id="go" class="primary" type="submit" value="Login">`),
		change("reworded: sign in to your account", signedIn, `primary">Sign in<`, `primary">Sign in to your account<`),
		change("upper case", signedIn, `primary">Sign in<`, `primary">SIGN IN<`),
		change("new id", signedIn, `id="sign-in"`, `id="submit-7"`),
		change("wrapped", signedIn, signInButton, `<div class="actions"><div>`+`<button id="sign-in" class="primary"><span><b>Sign in</b></span></button></div></div>`),
		change("moved to the end", signedIn, signInButton, ``, guestLink, guestLink+signInButton),
		change("restyled", signedIn, `id="sign-in" class="primary"`, `id="sign-in" class="primary big" style="border-radius:0;background:teal;width:60%"`),
		change("field reworded", signedIn, emailLabel, `<label for="email">Your e-mail address</label>`),
		change("label becomes a placeholder", signedIn, emailLabel, ``, `placeholder="you@example.com"`, `placeholder="Email"`),
		change("field: passphrase", signedIn, `for="password">Password<`, `for="password">Passphrase<`),
		change("link: register", refused, `>Create account<`, `>Register<`),
		change("field: full name", refused, `for="new-name">Name<`, `for="new-name">Full name<`),
		change("link reworded", searched, `>Browse as guest<`, `>Continue as a guest<`),
		change("link becomes a button", searched, guestLink, `<button type="button" class="plain" onclick="location.hash='#/products'">Browse as guest</button>`),
		change("field: find products", searched, `aria-label="Search" placeholder="Search products"`, `aria-label="Find products" placeholder="Find products"`),
		short(change("every row's button reworded", inCart, addButton, `<button class="add">Add to basket</button>`)),
		change("every row's button becomes a plus", inCart, addButton, `<button class="add">+</button>`),
		change("rows reversed", inCart, `found.map(productRow)`, `[...found.slice(0, 14).reverse(), ...found.slice(14)].map(productRow)`),
		change("button moves to the front of its row", inCart, addButton, ``, `<a class="product">`, addButton+`<a class="product">`),
		change("tab: bag", inCart, `</svg>Cart<`, `</svg>Bag<`),
		change("tab becomes a labelled icon", inCart, `</svg>Cart<`, `</svg><`, `id="tab-cart"`, `id="tab-cart" aria-label="Shopping cart"`),
		change("tab becomes a bare icon", inCart, `</svg>Cart<`, `</svg><`),
		change("icon loses its label", doubled, ` aria-label="Increase quantity"`, ``),
		change("synonym: delete", removed, `plain">Remove<`, `plain">Delete<`),
		change("label becomes a picture", removed, `plain">Remove<`, `plain">🗑<`),
		change("dialog's button reworded", removed, `'Yes, remove'`, `'Yes, delete it'`),
		change("reworded: proceed to checkout", fullName, `>Checkout<`, `>Proceed to checkout<`),
		change("field: zip code", postcode, `>Postcode<`, `>ZIP code<`),
		change("option reworded", then(express, `Verify "Total: $21.00" is visible`), `Express, $9.00`, `Express delivery ($9.00)`),
		change("reworded: complete purchase", ordered, `>Place order<`, `>Complete purchase<`),
		change("checkbox reworded", ordered, `I accept the terms`, `I agree to the terms and conditions`),
		change("reworded: add to bag", added, `>Add to cart<`, `>Add to bag<`),
		change("tab: preferences", inPrefs, `</svg>Settings<`, `</svg>Preferences<`),
		change("switch: dark theme", inPrefs, `>Dark mode<`, `>Dark theme<`),
		change("synonym: log out", out, `>Sign out<`, `>Log out<`),
	}, regressions: []mutation{
		short(change("opposite: sign out", signIn, `primary">Sign in<`, `primary">Sign out<`)),
		change("rival: sign up", signIn, `primary">Sign in<`, `primary">Sign up<`),
		change("another way in", signIn, `primary">Sign in<`, `primary">Sign in with Google<`),
		change("unrelated words, same id", signIn, `primary">Sign in<`, `primary">Get a quote<`),
		change("removed, with a heading left", signIn, signInButton, `<h2>Sign in</h2>`),
		change("removed, with a look-alike link", signIn, signInButton, `<a class="plain" href="#/login">Trouble signing in?</a>`),
		change("disabled", signIn, `id="sign-in"`, `id="sign-in" disabled`),
		change("hidden", signIn, `id="sign-in"`, `id="sign-in" hidden`),
		change("covered", guest, `</body>`, overlay+`</body>`),
		change("another field: phone", email, emailLabel, `<label for="email">Phone</label>`),
		change("another field: backup email", email, emailLabel, `<label for="email">Backup email</label>`),
		change("another field: new password", password, `for="password">Password<`, `for="password">New password<`),
		change("another field: company name", name, `for="new-name">Name<`, `for="new-name">Company name<`),
		change("opposite: delete account", create, `>Create account<`, `>Delete account<`),
		change("rival: sign in", signUp, `>Sign up<`, `>Sign in<`),
		change("another role: admin", guest, `>Browse as guest<`, `>Browse as admin<`),
		change("another field: coupon", search, `aria-label="Search" placeholder="Search products"`, `aria-label="Coupon" placeholder="Coupon"`),
		short(change("its row loses the button", add, addWiring, addWiring+`if (product.name === 'Cobalt Mug') find('.add', row).remove();`)),
		change("its row goes", add, `found.map(productRow)`, `found.slice(0, 20).filter(p => p.name !== 'Cobalt Mug').map(productRow)`),
		change("its row's button says otherwise", add, addWiring, addWiring+`if (product.name === 'Cobalt Mug') find('.add', row).textContent = 'Notify me';`),
		change("its row's button is disabled", add, addWiring, addWiring+`find('.add', row).disabled = product.name === 'Cobalt Mug';`),
		change("every row: add to wishlist", add, addButton, `<button class="add">Add to wishlist</button>`),
		change("tab: wishlist", cart, `</svg>Cart<`, `</svg>Wishlist<`),
		change("opposite: decrease", more, `aria-label="Increase quantity">+<`, `aria-label="Decrease quantity">−<`),
		change("wider: remove all", remove, `plain">Remove<`, `plain">Remove all<`),
		change("a picture of something else", remove, `plain">Remove<`, `plain">♥<`),
		change("negated in a dialog", confirm, `'Yes, remove'`, `'No, do not remove'`),
		change("another action: empty cart", checkout, `>Checkout<`, `>Empty cart<`),
		change("another field: last name", fullName, `>Full name<`, `>Last name<`),
		change("another field: promo code", postcode, `>Postcode<`, `>Promo code<`),
		change("a number changed", express, `Express, $9.00`, `Express, $90.00`),
		change("opposite: cancel order", order, `>Place order<`, `>Cancel order<`),
		change("another action: review order", order, `>Place order<`, `>Review order<`),
		change("another list: wishlist", addToCart, `>Add to cart<`, `>Add to wishlist<`),
		change("removed, with the tab left", addToCart, `id="add-to-cart"`, `id="add-to-cart" hidden`),
		change("opposite: light mode", darkMode, `>Dark mode<`, `>Light mode<`),
		change("wider: sign out everywhere", signOut, `>Sign out<`, `>Sign out of all devices<`),
		change("an assertion's words change", signedIn, "`Hello, ${", "`Hi, ${"),
	}}
}
