package explore

import "regexp"

var (
	// destructive controls spend money, lose data or end a login that other personas share.
	destructive = phrases("delete, remove, erase, destroy, wipe, purge, trash, discard, clear all, clear data, clear history, clear completed, empty cart, " +
		"reset all, reset data, reset settings, reset account, factory reset, deactivate, terminate, revoke, uninstall, unsubscribe, " +
		"close account, close my account, close your account, cancel account, cancel my, cancel subscription, cancel membership, cancel plan, cancel order, cancel booking, " +
		"pay, make payment, make a payment, confirm payment, submit payment, send payment, complete payment, buy, purchase, donate, transfer, withdraw, send money, refund, charge, " +
		"sign out, signout, log out, logout, log off, logoff, " +
		"löschen, entfernen, kündigen, deaktivieren, bezahlen, zahlen, zahlungspflichtig, kostenpflichtig, kaufen, überweisen, spenden, abmelden, ausloggen, " +
		"eliminar, borrar, excluir, pagar, comprar, cerrar sesión, supprimer, effacer, payer, acheter, déconnexion, elimina, paga, acquista, " +
		"удалить, оплатить, купить, выйти, 削除, 支払, 購入, 删除, 支付, 购买, 삭제, 결제")
	// ordering controls commit to a purchase, so they are worked only for a goal that speaks of one.
	ordering      = phrases("place order, place your order, place my order, confirm order, submit order, complete order, order now, book now, confirm booking, bestellen")
	paymentFields = phrases("card number, credit card, cvc, cvv, iban")
	// payments are operations of an API that move money.
	payments = phrases("payment, payments, charges, transfers, refunds, payouts, withdrawals")
	// irreversible is the wording of a dialog whose plain "OK" or "Yes" is destructive.
	irreversible = phrases("cannot be undone, can t be undone, permanently, irreversible")

	forward = phrases("next, continue, proceed, start, get started, begin, finish, confirm, done, cart, basket, bag, checkout, check out, weiter")
	retreat = phrases("back, previous, cancel, close, dismiss, no, not now, later, keep, skip, reset, clear, forgot, zurück, abbrechen")
	sending = phrases("submit, send, save, create, add, post, publish, register, sign up, sign in, log in, login, join, subscribe, next, continue, finish, confirm, apply, " +
		"update, upload, search, go, done, ok, order, pay, book, senden, speichern, anmelden, registrieren, weiter")
	// repeatable submits do no harm when they arrive twice.
	repeatable = phrases("sign in, log in, login, signin, search, find, filter, preview, refresh, anmelden, suchen")
	// commits are buttons that should do their work once, and overwrites those whose work is the same when done again.
	commits    = phrases("submit, send, create, post, publish, register, order, book, reserve, confirm, subscribe, invite, enrol, enroll, rsvp, redeem, claim, pay, checkout, check out")
	overwrites = phrases("save, update, apply, change, set, next, continue, verify, validate, check, calculate, speichern, weiter")
	tracking   = phrases("track, tracking, log, logs, analytics, collect, beacon, metrics, telemetry, graphql")
	signingIn  = phrases("sign in, signin, log in, login, log on, anmelden")
	signingUp  = phrases("sign up, signup, register, registration, create account, create an account, create your account, new account, join, get started, onboarding")
	consent    = phrases("cookie, cookies, consent, privacy")
	// deliberate is what a cover says that is meant to keep a user out.
	deliberate    = phrases("locked, unlock, upgrade, premium, coming soon, sold out, unavailable, sign in to, log in to, subscribe to, loading, please wait, one moment, saving, processing")
	chosenClasses = phrases("active, selected, current, on, disabled")
	dismissing    = phrases("close, dismiss, accept, agree, allow, reject, decline, ok, okay, got it, no thanks, not now, later, skip, hide, x, cancel, done, continue, understand, " +
		"cookie, cookies, consent, schließen, akzeptieren")
	// unseen controls do their work outside the screen.
	unseen = phrases("copy, share, print, download, export, fullscreen, upload, browse, choose file")
	// needless controls often have nothing to do.
	needless = phrases("play, pause, mute, refresh, reload, reset, clear, top")

	success  = phrases("thank you, thanks, welcome, success, successful, successfully, congratulations, confirmed, created, complete, completed, saved, sent, submitted, all set, check your email, check your inbox, you re in")
	failure  = phrases("error, invalid, wrong, incorrect, required, failed, must, not, cannot, already, try again, please enter, too long, too short, offline, exception")
	notFound = phrases("404, not found, no such page, does not exist, doesn t exist, page is missing")
	loading  = phrases("loading, please wait, redirecting")

	jargonWords = phrases("idempotent, idempotency, payload, endpoint, oauth, saml, sso, jwt, uuid, guid, regex, boolean, nonce, deprovision, provisioning, tenant, webhook, " +
		"hydrate, deserialize, serialization, backend, ttl, sku, kyc, mfa, totp, asap, eta, fyi, tbd, leverage, synergy, utilize, heretofore, pursuant, " +
		"ballpark, touch base, piece of cake, hang tight, ping us, no brainer")

	fillers = phrases("a, an, the, to, of, for, and, or, in, on, at, as, with, my, your, i, it, is, be, can, that, this, then, through, from, all, any, some, new, user, " +
		"complete, finish, flow, process, journey, test, try, explore, find, check, verify, bugs, bug, app, site, page, form, go, get, make, use, successfully")

	// A goal that holds a phrase of a group favours controls with any phrase of it.
	purchase = phrases("buy, purchase, order, checkout, check out, cart, basket, bag, add, add to cart, place order, shop, pay, book")
	synonyms = []vocabulary{
		signingUp, signingIn,
		phrases("settings, preferences, options"),
		phrases("contact, message, feedback, support"),
		phrases("search, look for"),
	}
	buying = phrases("buy, purchase, order, checkout, check out, pay, book")
)

// textFaults are what a screen should never say.
var textFaults = []struct {
	kind    Kind
	what    string
	pattern *regexp.Regexp
}{
	{stackTrace, "A stack trace is shown to the user", traces},
	{rawValue, "A raw value is shown in place of text", regexp.MustCompile(`\[object Object\]|(?:^|[:,$€£] ?|\d )undefined\b|\bundefined!?$|\bNaN\b|^Invalid Date$`)},
	{garbled, "Text is shown in the wrong encoding", regexp.MustCompile(`\x{FFFD}|[ÐÑØÙ][\x{80}-\x{BF}\x{152}-\x{2122}][ÐÑØÙ]|Ã[¤¶¼©«¨]`)},
}

var (
	// browserNoise repeats in the console what the network log says better.
	browserNoise = regexp.MustCompile(`^Failed to load resource|net::ERR_`)
	// appTrouble picks an app's own errors from a phone's log, which is full of the system's.
	appTrouble = regexp.MustCompile(`Uncaught|Unhandled|ReactNativeJS|\bflutter\b`)
	staticFile = regexp.MustCompile(`(?i)\.(?:m?js|css|png|jpe?g|gif|svg|webp|avif|woff2?)$`)
)

var traces = regexp.MustCompile(`Traceback \(most recent call last\)|goroutine \d+ \[running\]|` +
	`\bat [\w$.<>\[\] ]{1,80} ?\([^()\s]{1,200}:\d+(?::\d+)?\)|\bat [\w.]+\([^()]*\) in \S+:line \d+|\bat (?:file://)?/[\w./-]+\.\w+:\d+:\d+|` +
	`File "[^"]+\.py", line \d+|[\w/.-]+\.rb:\d+:in |\.php on line \d+|#\d+ /\S+\.php\(\d+\)|/[\w/.-]+\.go:\d+ \+0x|SQLSTATE\[\w+\]`)
