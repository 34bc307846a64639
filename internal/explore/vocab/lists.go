// Package vocab holds the lists of words by which the explorer recognises controls, messages and goals.
package vocab

var (
	// Destructive controls spend money, lose data or end a login that other personas share.
	Destructive = List("delete, remove, erase, destroy, wipe, purge, trash, discard, clear all, clear data, clear history, clear completed, empty cart, " +
		"reset all, reset data, reset settings, reset account, factory reset, deactivate, terminate, revoke, uninstall, unsubscribe, " +
		"close account, close my account, close your account, cancel account, cancel my, cancel subscription, cancel membership, cancel plan, cancel order, cancel booking, " +
		"pay, make payment, make a payment, confirm payment, submit payment, send payment, complete payment, buy, purchase, donate, transfer, withdraw, send money, refund, charge, " +
		"sign out, signout, log out, logout, log off, logoff, " +
		"löschen, entfernen, kündigen, deaktivieren, bezahlen, zahlen, zahlungspflichtig, kostenpflichtig, kaufen, überweisen, spenden, abmelden, ausloggen, " +
		"eliminar, borrar, excluir, pagar, comprar, cerrar sesión, supprimer, effacer, payer, acheter, déconnexion, elimina, paga, acquista, " +
		"удалить, оплатить, купить, выйти, 削除, 支払, 購入, 删除, 支付, 购买, 삭제, 결제")
	// Ordering controls commit to a purchase, so they are used only if the goal is to buy something.
	Ordering      = List("place order, place your order, place my order, confirm order, submit order, complete order, order now, book now, confirm booking, bestellen")
	PaymentFields = List("card number, credit card, cvc, cvv, iban")
	// Payments are operations of an API that move money.
	Payments = List("payment, payments, charges, transfers, refunds, payouts, withdrawals")
	// Irreversible is the wording of a dialog whose plain "OK" or "Yes" is destructive.
	Irreversible = List("cannot be undone, can t be undone, permanently, irreversible")

	Forward  = List("next, continue, proceed, start, get started, begin, finish, confirm, done, cart, basket, bag, checkout, check out, weiter")
	Backward = List("back, previous, cancel, close, dismiss, no, not now, later, keep, skip, reset, clear, forgot, zurück, abbrechen")
	Sending  = List("submit, send, save, create, add, post, publish, register, sign up, sign in, log in, login, join, subscribe, next, continue, finish, confirm, apply, " +
		"update, upload, search, go, done, ok, order, pay, book, senden, speichern, anmelden, registrieren, weiter")
	// Repeatable submits do no harm when they arrive twice.
	Repeatable = List("sign in, log in, login, signin, search, find, filter, preview, refresh, anmelden, suchen")
	// Commits are buttons that should do their work once, and overwrites those whose work is the same when done again.
	Commits    = List("submit, send, create, post, publish, register, order, book, reserve, confirm, subscribe, invite, enrol, enroll, rsvp, redeem, claim, pay, checkout, check out")
	Overwrites = List("save, update, apply, change, set, next, continue, verify, validate, check, calculate, speichern, weiter")
	Tracking   = List("track, tracking, log, logs, analytics, collect, beacon, metrics, telemetry, graphql")
	SigningIn  = List("sign in, signin, log in, login, log on, anmelden")
	SigningUp  = List("sign up, signup, register, registration, create account, create an account, create your account, new account, join, get started, onboarding")
	Consent    = List("cookie, cookies, consent, privacy")
	// BlockingNotice is what a cover says that is meant to keep a user out.
	BlockingNotice = List("locked, unlock, upgrade, premium, coming soon, sold out, unavailable, sign in to, log in to, subscribe to, loading, please wait, one moment, saving, processing")
	ChosenClasses  = List("active, selected, current, on, disabled")
	Dismissing     = List("close, dismiss, accept, agree, allow, reject, decline, ok, okay, got it, no thanks, not now, later, skip, hide, x, cancel, done, continue, understand, " +
		"cookie, cookies, consent, schließen, akzeptieren")
	// OutsideScreen controls do their work outside the screen.
	OutsideScreen = List("copy, share, print, download, export, fullscreen, upload, browse, choose file")
	// OftenIdle controls often have nothing to do.
	OftenIdle = List("play, pause, mute, refresh, reload, reset, clear, top")

	Success  = List("thank you, thanks, welcome, success, successful, successfully, congratulations, confirmed, created, complete, completed, saved, sent, submitted, all set, check your email, check your inbox, you re in")
	Failure  = List("error, invalid, wrong, incorrect, required, failed, must, not, cannot, already, try again, please enter, too long, too short, offline, exception")
	NotFound = List("404, not found, no such page, does not exist, doesn t exist, page is missing")
	Loading  = List("loading, please wait, redirecting")

	JargonWords = List("idempotent, idempotency, payload, endpoint, oauth, saml, sso, jwt, uuid, guid, regex, boolean, nonce, deprovision, provisioning, tenant, webhook, " +
		"hydrate, deserialize, serialization, backend, ttl, sku, kyc, mfa, totp, asap, eta, fyi, tbd, leverage, synergy, utilize, heretofore, pursuant, " +
		"ballpark, touch base, piece of cake, hang tight, ping us, no brainer")

	fillers = List("a, an, the, to, of, for, and, or, in, on, at, as, with, my, your, i, it, is, be, can, that, this, then, through, from, all, any, some, new, user, " +
		"complete, finish, flow, process, journey, test, try, explore, find, check, verify, bugs, bug, app, site, page, form, go, get, make, use, successfully")

	// A goal that holds a phrase of a group favours controls with any phrase of it.
	purchase = List("buy, purchase, order, checkout, check out, cart, basket, bag, add, add to cart, place order, shop, pay, book")
	synonyms = []Phrases{
		SigningUp, SigningIn,
		List("settings, preferences, options"),
		List("contact, message, feedback, support"),
		List("search, look for"),
	}
	buying = List("buy, purchase, order, checkout, check out, pay, book")
)
