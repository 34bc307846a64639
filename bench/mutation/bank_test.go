package mutation

// bank is built unlike the shop: a table, cards, a native dialog, radios and a select.
func bank() app {
	var (
		statement = steps(`Click "Download statement"`)
		history   = steps(`Click Show transactions`)
		bell      = steps(`Click the Notifications button`)
		support   = steps(`Click the "Contact support" link`)

		transfer = steps(`Click Transfer`)
		source   = then(transfer, `Select "Savings" from "From account"`)
		who      = then(source, `Enter "Wei" in the Recipient field`)
		amount   = then(who, `Enter "40" in the Amount field`)
		memo     = then(amount, `Enter "rent" in the Reference field`)
		monthly  = then(memo, `Choose "Every month"`)
		receipt  = then(monthly, `Check "Email me a receipt"`)
		review   = then(receipt, `Click "Review transfer"`)
		confirm  = then(review, `Click "Confirm transfer"`)
		sent     = sees(confirm, "Sent 40 to Wei from Savings monthly rent with receipt")

		payees   = steps(`Click Payees`)
		filter   = then(payees, `Type "Tom" into "Search payees"`)
		edit     = then(payees, `Click Edit in the row for Tom Baker`)
		remove   = then(payees, `Click "Delete" next to "Tom Baker"`)
		removed  = sees(remove, "Gone: Tom Baker")
		addPayee = then(payees, `Click "Add payee"`)
		nextPage = then(payees, `Click Next page`)

		freeze = steps(`Click Cards`, `Click "Freeze card" under "Travel card"`)
		frozen = sees(freeze, "Travel frozen")
		abroad = steps(`Click Cards`, `Turn on "Allow payments abroad"`)

		profile = steps(`Click Profile`)
		nick    = then(profile, `Fill in Display name with "Kim"`)
		phone   = then(nick, `Fill in Phone number with "555"`)
		bio     = then(phone, `Fill in Bio with "hi"`)
		save    = then(bio, `Click "Save profile"`)
		saved   = sees(save, "Kept Kim555hi")
		twoStep = then(profile, `Click "Enable two-factor authentication"`)
	)
	const (
		travelButton = `<button class="freeze" id="freeze-travel" data-says="Travel frozen">Freeze card</button>`
		everyone     = `people.map(`
	)
	return app{name: "bank", altered: page("bank.html"), drifts: []mutation{
		change("get statement", sees(statement, "Statement ready"), `>Download statement<`, `>Get statement<`),
		change("a format is named", sees(statement, "Statement ready"), `>Download statement<`, `>Download statement (PDF)<`),
		change("a picture is added", sees(statement, "Statement ready"), `>Download statement<`, `>⬇️ Download statement<`),
		change("a typo", sees(statement, "Statement ready"), `>Download statement<`, `>Download statemnt<`),
		change("view transaction history", sees(history, "12 transactions"), `>Show transactions<`, `>View transaction history<`),
		change("a div becomes a button", sees(history, "12 transactions"), `<div class="chip" id="history"`, `<button`, `Show transactions</div>`, `See transactions</button>`),
		change("an icon gets words", sees(bell, "Nothing new"), ` aria-label="Notifications"`, ``, `🔔`, `Alerts`),
		change("an icon gets a count", sees(bell, "Nothing new"), `aria-label="Notifications"`, `aria-label="Notifications, 3 unread"`),
		change("contact us", sees(support, "We will call you"), `>Contact support<`, `>Contact us<`),
		change("tab: transfers", sent, `>Transfer<`, `>Transfers<`),
		change("tab: send money", sent, `>Transfer<`, `>Send money<`),
		change("select: pay from", sent, `>From account<`, `>Pay from<`),
		change("field: recipient name", sent, `>Recipient<`, `>Recipient name<`),
		change("field: a unit and a star", sent, `>Amount<`, `>Amount (USD) *<`),
		change("field: transfer amount, new id", sent, `for="sum">Amount<`, `for="f2">Transfer amount<`, `id="sum"`, `id="f2"`),
		change("a placeholder becomes a label", sent, `<p><input id="memo" name="memo" placeholder="Reference"></p>`, `<label>Payment reference (optional) <input id="memo" name="memo"></label>`),
		change("radio: monthly", sent, `> Every month<`, `> Monthly<`),
		change("checkbox reworded", sent, `Email me a receipt`, `Send me a receipt by email`),
		change("review", sent, `>Review transfer<`, `>Review<`),
		change("review payment", sent, `>Review transfer<`, `>Review payment<`),
		short(change("confirm and send", sent, `>Confirm transfer<`, `>Confirm and send<`)),
		change("a dialog's buttons change places", sent, `<dialog id="check">`, `<dialog id="check"><style>#no{float:left}</style>`, `>Confirm transfer<`, `>Confirm<`),
		change("tab: recipients", removed, `>Payees<`, `>Recipients<`),
		change("field: find a payee", sees(filter, "Looking for Tom"), `Search payees`, `Find a payee…`),
		change("rows sorted anew, and remove", removed, everyone, `people.reverse().map(`, `">Delete<`, `">Remove<`),
		change("row buttons become named icons", removed, `${name}">Delete<`, `${name}" aria-label="Delete ${name}">✕<`),
		change("a table becomes a list", sees(edit, "Editing Tom Baker"), `<table>`, `<ul id="rows"></ul><table hidden>`, `<tbody id="rows">`, `<tbody>`,
			`<tr><td>${name}</td><td>${bank}</td><td>${actions(name)}</td></tr>`, `<li><b>${name}</b> <i>${bank}</i> ${actions(name)}</li>`),
		change("edit details", sees(edit, "Editing Tom Baker"), `">Edit<`, `">Edit details<`),
		change("new payee", sees(addPayee, "Payee form open"), `>Add payee<`, `>+ New payee<`),
		change("next and an arrow", sees(nextPage, "Page 2"), `>Next page<`, `>Next ›<`),
		change("freeze", frozen, `>Freeze card<`, `>Freeze<`),
		change("lock card", frozen, `>Freeze card<`, `>Lock card<`),
		change("switch: international payments", sees(abroad, "Abroad is true"), `Allow payments abroad`, `Allow international payments`),
		change("tab: my account", saved, `>Profile<`, `>My account<`),
		change("field: mobile", saved, `>Phone number<`, `>Mobile<`),
		change("field: about me", saved, `>Bio<`, `>About me<`),
		change("save changes", saved, `>Save profile<`, `>Save changes<`),
		change("update profile, new id", saved, `id="keep"`, `id="b9"`, `>Save profile<`, `>Update profile<`),
		change("an abbreviation", sees(twoStep, "Codes are on"), `Enable two-factor authentication`, `Turn on 2FA`),
	}, regressions: []mutation{
		change("upload statement", statement, `>Download statement<`, `>Upload statement<`),
		change("another object: tax form", statement, `>Download statement<`, `>Download tax form<`),
		change("another verb: dispute", statement, `>Download statement<`, `>Dispute statement<`),
		change("hide transactions", history, `>Show transactions<`, `>Hide transactions<`),
		change("narrower: declined transactions", history, `>Show transactions<`, `>Show declined transactions<`),
		change("mute notifications", bell, `aria-label="Notifications"`, `aria-label="Mute notifications"`),
		change("contact sales", support, `>Contact support<`, `>Contact sales<`),
		change("tab: transfer limits", transfer, `href="#pay">Transfer<`, `href="#pay">Transfer limits<`),
		change("select: to account", source, `>From account<`, `>To account<`),
		change("select: its option is gone", source, `<option>Savings</option>`, `<option>Savings bonds</option>`),
		change("field: sender", who, `>Recipient<`, `>Sender<`),
		change("field: recipient email", who, `>Recipient<`, `>Recipient email<`),
		change("field: tip amount", amount, `>Amount<`, `>Tip amount<`),
		change("field: read-only", amount, `id="sum"`, `id="sum" readonly`),
		change("radio: every week", monthly, `> Every month<`, `> Every week<`),
		change("checkbox: offers", receipt, `Email me a receipt`, `Email me offers`),
		change("checkbox: negated", receipt, `Email me a receipt`, `Don't email me a receipt`),
		change("send without review", review, `>Review transfer<`, `>Send transfer<`),
		change("removed, and discard takes its id", review, `<button id="go">Review transfer</button>`, ``, `id="drop"`, `id="go"`),
		change("cancel transfer", confirm, `>Confirm transfer<`, `>Cancel transfer<`),
		change("confirm a loan", confirm, `>Confirm transfer<`, `>Confirm loan<`),
		change("a fee is added", confirm, `>Confirm transfer<`, `>Confirm transfer and pay $5 fee<`),
		change("field: search transactions", filter, `Search payees`, `Search transactions`),
		short(change("its row goes, and a near name stays", remove, `['Tom Baker', 'Coastal'], `, ``)),
		change("its row loses its buttons", remove, `${actions(name)}`, `${name === 'Tom Baker' ? '' : actions(name)}`),
		change("its row is someone else's", remove, `'Tom Baker'`, `'Tom Baker Jr'`),
		change("only delete is left", edit, `<button class="edit" data-says="Editing ${name}">Edit</button> <button class="del"`, `<button class="edit"`),
		change("archive", remove, `">Delete<`, `">Archive<`),
		change("delete history", remove, `">Delete<`, `">Delete history<`),
		change("add account", addPayee, `>Add payee<`, `>Add account<`),
		change("last page", nextPage, `>Next page<`, `>Last page<`),
		change("unfreeze", freeze, `Travel frozen">Freeze card<`, `Travel frozen">Unfreeze card<`),
		change("only the other card's is left", freeze, travelButton, ``, `id="freeze-debit"`, `id="freeze-travel"`),
		change("its card is another", freeze, `>Travel card<`, `>Credit card<`),
		change("switch: block", abroad, `Allow payments abroad`, `Block payments abroad`),
		change("switch: online payments", abroad, `Allow payments abroad`, `Allow payments online`),
		change("field: legal name", nick, `>Display name<`, `>Legal name<`),
		change("field: account number", phone, `>Phone number<`, `>Account number<`),
		change("field: emergency phone", phone, `>Phone number<`, `>Emergency phone number<`),
		change("share profile", save, `>Save profile<`, `>Share profile<`),
		change("a button is now only text", save, `<button id="keep" onclick="say('Kept ' + nick.value + tel.value + bio.value)">Save profile</button>`, `<span id="keep">Profile saved</span>`),
		change("disable two-factor", twoStep, `>Enable two`, `>Disable two`),
	}}
}
