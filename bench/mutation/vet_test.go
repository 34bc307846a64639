package mutation

// vet loads a page for each screen, and has a form in two steps and rows with no headings.
func vet() app {
	var (
		records  = steps(`Tap "View records" for Miso`)
		shown    = sees(records, "Records of Miso")
		weigh    = steps(`Tap the second "Update weight" button`)
		weighing = sees(weigh, "Weighing Miso")
		register = steps(`Tap Register a pet`)
		opened   = sees(register, "Pet form open")
		claim    = steps(`Tap Insurance`, `Tap "Start a claim"`)
		claimed  = sees(claim, "Claim started")
		hours    = steps(`Tap the Opening hours link`)

		book    = steps(`Tap "Book a visit"`)
		which   = then(book, `Select Miso from the Pet dropdown`)
		why     = then(which, `Enter "cough" in "Reason for visit"`)
		video   = then(why, `Choose "Video call"`)
		next    = then(video, `Tap "Next step"`)
		phone   = then(next, `Enter "555" in the Contact phone field`)
		remind  = then(phone, `Check "Send me a reminder"`)
		confirm = then(remind, `Tap "Confirm appointment"`)
		booked  = sees(confirm, "Booked Miso cough 555 video true")

		pharmacy = steps(`Tap Pharmacy`)
		find     = then(pharmacy, `Type "ear" into "Search medicines"`)
		more     = then(pharmacy, `Tap More next to "Worming tablets"`)
		count    = then(pharmacy, `Type "3" into Quantity next to "Worming tablets"`)
		counted  = sees(count, "3 of Worming tablets")
		order    = then(pharmacy, `Tap "Order for collection"`)
		ordered  = sees(order, "Order placed")

		owner  = steps(`Tap Owner details`)
		given  = then(owner, `Type "Ana" into First name`)
		family = then(given, `Type "Silva" into Last name`)
		post   = then(family, `Type "N1" into Postcode`)
		save   = then(post, `Tap "Save details"`)
		saved  = sees(save, "Kept/Ana/Silva/N1")
		data   = then(owner, `Tap "Download my data"`)
		logOut = then(owner, `Tap Log out`)
	)
	const (
		recordsLink    = `<a class="records" href="#records" data-says="Records of ${name}">View records</a>`
		registerButton = `<button id="register" data-says="Pet form open">Register a pet</button>`
		bookButton     = `<input type="submit" id="book" value="Confirm appointment">`
		givenField     = `<label for="given">First name</label><input id="given" name="given">`
		familyField    = `<label for="family">Last name</label><input id="family" name="family">`
		countField     = `<input class="count" size="2" aria-label="Quantity" oninput="say(this.value + ' of ${name}')">`
		logOutButton   = `<button id="out" data-says="Goodbye">Log out</button>`
		orderButton    = `<button id="order" data-says="Order placed">Order for collection</button>`
	)
	return app{name: "vet", altered: page("vet.html"), drifts: []mutation{
		change("see medical records", shown, `>View records<`, `>See medical records<`),
		change("records", shown, `>View records<`, `>Records<`),
		change("row links become buttons", shown, recordsLink, `<button data-says="Records of ${name}">View records</button>`),
		change("rows get headings and new classes", shown, `<div class="pet"><div class="name">${name}</div>`, `<div class="css-1x9"><h3>${name}</h3>`),
		change("a row's title gains its kind", shown, `<div class="name">${name}</div><div>${kind}</div>`, `<div class="name">${name} (${kind})</div>`),
		change("rows sorted anew", shown, `pets.map(pet)`, `[pets[1], pets[2], pets[0]].map(pet)`),
		change("edit weight", weighing, `>Update weight<`, `>Edit weight<`),
		change("row buttons are wrapped", weighing, `<button class="weigh" data-says="Weighing ${name}">Update weight</button>`, `<p><button data-says="Weighing ${name}"><b>Update</b> weight</button></p>`),
		change("add a pet", opened, `>Register a pet<`, `>Add a pet<`),
		change("register new pet", opened, `>Register a pet<`, `>Register new pet<`),
		change("a button moves into the nav", opened, registerButton, ``, `</ul></nav>`, `<li><a href="#new" data-says="Pet form open">Register a pet</a></li></ul></nav>`),
		change("a button is pushed below the fold", opened, registerButton, `<div style="height:1800px">Seasonal advice</div>`+registerButton),
		change("a summary is reworded", claimed, `>Insurance<`, `>Pet insurance<`),
		change("make a claim", claimed, `>Start a claim<`, `>Make a claim<`),
		change("opening times", sees(hours, "Open until six"), `>Opening hours<`, `>Opening times<`),
		change("nav: book an appointment", booked, `>Book a visit<`, `>Book an appointment<`),
		change("a route is renamed", booked, `/book`, `/appointments/new`),
		change("select: which pet", booked, `<label>Pet <select`, `<label>Which pet? <select`),
		change("field: reason for your visit", booked, `>Reason for visit<`, `>What is the reason for your visit?<`),
		change("a text area becomes an input with a placeholder", booked, `<label for="why">Reason for visit</label><textarea id="why"></textarea>`, `<input id="why" placeholder="Reason for visit">`),
		change("radio: video consultation", booked, `> Video call<`, `> Video consultation<`),
		change("continue", booked, `>Next step<`, `>Continue →<`),
		change("field: phone number", booked, `>Contact phone<`, `>Phone number<`),
		change("checkbox: remind me", booked, `Send me a reminder`, `Remind me`),
		change("a checkbox becomes a switch", booked, `type="checkbox" id="remind"`, `type="checkbox" role="switch" class="toggle" id="remind"`),
		change("confirm booking, as a button", booked, bookButton, `<button class="btn">Confirm booking</button>`),
		change("book appointment", booked, `value="Confirm appointment"`, `value="Book appointment"`),
		change("field: medications", sees(find, "Finding ear"), `Search medicines`, `Search medications…`),
		change("increase quantity", sees(more, "More Worming tablets"), `aria-label="More"`, `aria-label="Increase quantity"`),
		change("field: qty", counted, `aria-label="Quantity"`, `aria-label="Qty"`),
		change("prices change and a row is added", counted, `['Worming tablets', 9]`, `['Worming paste', 9], ['Worming tablets', 11]`),
		change("order for pickup", ordered, `>Order for collection<`, `>Order for pickup<`),
		change("a button is fixed to the bottom", ordered, orderButton, `<div style="position:fixed;bottom:0;right:0"><button data-says="Order placed">ORDER FOR COLLECTION</button></div>`),
		change("nav: owner profile", saved, `>Owner details<`, `>Owner profile<`),
		change("fields: given and family name", saved, `>First name<`, `>Given name<`, `>Last name<`, `>Family name<`),
		change("fields change places", saved, givenField, `@@`, familyField, givenField, `@@`, familyField),
		change("labels become placeholders", saved, givenField, `<input id="given" placeholder="First name *">`, familyField, `<input id="family" placeholder="Last name *">`),
		change("update my details", saved, `>Save details<`, `>Update my details<`),
		change("export my data", sees(data, "Copy on its way"), `>Download my data<`, `>Export my data<`),
		change("sign out, in the footer", sees(logOut, "Goodbye"), logOutButton, ``, `<footer>`, `<footer><a href="/" data-says="Goodbye">Sign out</a>`),
	}, regressions: []mutation{
		change("delete records", records, `>View records<`, `>Delete records<`),
		change("view invoices", records, `>View records<`, `>View invoices<`),
		change("request records", records, `>View records<`, `>Request records<`),
		change("its row loses the link", records, recordsLink, "${name === 'Miso' ? '' : `"+recordsLink+"`}"),
		change("its row is another pet's", records, `'Miso'`, `'Milo'`),
		change("only the first row keeps the link", records, recordsLink, "${name === 'Biscuit' ? `"+recordsLink+"` : ''}"),
		change("the second row loses its button", weigh, `<button class="weigh"`, `<button ${name === 'Miso' ? 'hidden' : ''} class="weigh"`),
		change("update height", weigh, `>Update weight<`, `>Update height<`),
		change("deregister", register, `>Register a pet<`, `>Deregister a pet<`),
		change("register a death", register, `>Register a pet<`, `>Register a death<`),
		change("it is only a sentence now", register, registerButton, `<p id="register">Call us to register a pet</p>`),
		change("it is only text now", register, registerButton, `<p id="register">Register a pet</p>`),
		change("withdraw a claim", claim, `>Start a claim<`, `>Withdraw a claim<`),
		change("track a claim", claim, `>Start a claim<`, `>Track a claim<`),
		change("its link goes, and the next takes its place", hours, `<a href="/" data-says="Open until six">Opening hours</a>`, ``),
		change("nav: cancel a visit", book, `>Book a visit<`, `>Cancel a visit<`),
		change("nav: book a home visit", book, `>Book a visit<`, `>Book a home visit<`),
		change("select: vet", which, `<label>Pet <select`, `<label>Vet <select`),
		change("field: reason for cancelling", why, `>Reason for visit<`, `>Reason for cancelling<`),
		change("field: date of visit", why, `>Reason for visit<`, `>Date of visit<`),
		change("radio: phone call", video, `> Video call<`, `> Phone call<`),
		change("radio: disabled", video, `value="video"`, `value="video" disabled`),
		change("skip step", next, `>Next step<`, `>Skip step<`),
		change("previous step", next, `>Next step<`, `>Previous step<`),
		change("field: contact email", phone, `>Contact phone<`, `>Contact email<`),
		change("field: the vet's phone", phone, `>Contact phone<`, `>Previous vet's phone<`),
		change("checkbox: newsletter", remind, `Send me a reminder`, `Send me a newsletter`),
		change("checkbox: no reminder", remind, `Send me a reminder`, `Send me no reminders`),
		change("decline appointment", confirm, `value="Confirm appointment"`, `value="Decline appointment"`),
		change("confirm cancellation", confirm, `value="Confirm appointment"`, `value="Confirm cancellation"`),
		change("removed, with the nav link left", confirm, bookButton, ``),
		change("field: search orders", find, `Search medicines`, `Search orders`),
		change("more and fewer trade pictures and labels", more, `aria-label="More" data-says="More ${name}">+<`, `aria-label="Fewer" data-says="More ${name}">−<`),
		change("more information", more, `aria-label="More" data-says="More ${name}">+<`, `aria-label="More information" data-says="More ${name}">ⓘ<`),
		change("its row loses the field", count, countField, "${price === 9 ? 'Sold out' : `"+countField+"`}"),
		change("field: dose", count, `aria-label="Quantity"`, `aria-label="Dose"`),
		change("order for delivery", order, `>Order for collection<`, `>Order for delivery<`),
		change("field: middle name", family, `>Last name<`, `>Middle name<`),
		change("field: the pet's first name", given, `>First name<`, `>Pet's first name<`),
		change("field: removed", family, familyField, ``),
		change("clear details", save, `>Save details<`, `>Clear details<`),
		change("save card details", save, `>Save details<`, `>Save card details<`),
		change("erase my data", data, `>Download my data<`, `>Erase my data<`),
		change("log in", logOut, `>Log out<`, `>Log in<`),
	}}
}
