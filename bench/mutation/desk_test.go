package mutation

// desk is drawn by script from plain divs, with repeated sections, icons and a dialog of its own.
// More of its mutations change structure, or several things at once.
func desk() app {
	var (
		keyword  = steps(`Type "vpn" into "Filter by keyword"`)
		filtered = sees(keyword, "Matching vpn")
		refresh  = steps(`Click Refresh`)
		take     = steps(`Click "Assign to me" for "Cannot reach the VPN"`)
		resolve  = steps(`Click Resolve in the row "Cannot reach the VPN"`)
		resolved = sees(resolve, "Solved 102")
		byNumber = steps(`Click Resolve next to "#102"`)
		more     = steps(`Click "Load more"`)
		export   = steps(`Click the "Export tickets" button`)
		closed   = steps(`Click "View closed tickets"`)

		compose  = steps(`Click "New ticket"`)
		subject  = then(compose, `Type "Fan" into Subject`)
		mail     = then(subject, `Type "kim@example.com" into "Requester email"`)
		priority = then(mail, `Select "High" from Priority`)
		story    = then(priority, `Type "loud" into Description`)
		notify   = then(story, `Check "Notify the requester"`)
		create   = then(notify, `Click "Create ticket"`)
		filed    = sees(create, "Filed Fan kim@example.com High loud true")

		team    = steps(`Click the Team tab`)
		pick    = then(team, `Check the checkbox next to "Sam Okoro"`)
		kick    = then(team, `Click "Remove member" next to "Sam Okoro"`)
		sure    = then(kick, `Click Remove in the dialog`)
		out     = sees(sure, "Sam Okoro is out")
		guest   = then(team, `Type "jo@example.com" into "Email to invite"`)
		invite  = then(guest, `Click "Send invite"`)
		invited = sees(invite, "Asked jo@example.com")

		billing = steps(`Click Billing`)
		plan    = then(billing, `Click "Choose plan" under Growth`)
		chosen  = sees(plan, "Now on Growth")
		city    = then(billing, `Type "Porto" into City under "Invoice address"`)
		update  = then(city, `Click "Update address"`)
		billed  = sees(update, "Bills go to Porto")

		rules  = steps(`Click Automation`)
		survey = then(rules, `Turn on "Send satisfaction survey"`)
		polled = sees(survey, "poll is true")
		save   = then(rules, `Click Save in the Signature section`)
		signed = sees(save, "Signature kept")
		run    = then(rules, `Click "Run rules now"`)
	)
	const (
		resolveButton = `<button data-testid="resolve-${n}" data-says="Solved ${n}">Resolve</button>`
		createButton  = `<button id="file">Create ticket</button>`
		subjectField  = `<p><label for="subject">Subject</label> <input id="subject"></p>`
		exportButton  = `<button id="csv" data-says="File ready">Export tickets</button>`
		signatureSave = `<button id="keep-bye" data-says="Signature kept">Save</button>`
		bothAddresses = `${address('office', 'Office address')}${address('invoice', 'Invoice address')}`
		bothPlans     = `${plan('Starter', 9)}${plan('Growth', 29)}`
		vpn           = `[102, 'Cannot reach the VPN', 'Open'], `
	)
	return app{name: "desk", altered: page("desk.html"), drifts: []mutation{
		change("field: search by keyword", filtered, `Filter by keyword`, `Search by keyword`),
		change("field: filter tickets", filtered, `Filter by keyword`, `Filter tickets…`),
		change("a tooltip becomes a text", sees(refresh, "Up to date"), `title="Refresh" data-says="Up to date">${icon}`, `data-says="Up to date">Refresh list`),
		change("assign to myself", sees(take, "Took 102"), `>Assign to me<`, `>Assign to myself<`),
		change("mark as resolved", resolved, `>Resolve<`, `>Mark as resolved<`),
		change("resolve ticket", resolved, `>Resolve<`, `>Resolve ticket<`),
		change("rows become a table", resolved, `<div class="line"><span>#${n}</span><span class="grow">${title}</span><span>${state}</span>`, `<tr><td>#${n}</td><td>${title}</td><td>${state}</td><td>`,
			`Resolve</button></div>`, `Resolve</button></td></tr>`, `<div id="list">${tickets.map(ticket).join('')}</div>`, `<table>${tickets.map(ticket).join('')}</table>`),
		change("rows become cards", resolved, `<div class="line"><span>#${n}</span><span class="grow">${title}</span>`, `<div class="box"><h4>${title}</h4><small>Ticket ${n}</small> `),
		change("a new row comes first", resolved, `[[101,`, `[[104, 'Cannot reach the wiki', 'Open'], [101,`),
		change("its row is the only one left", resolved, `tickets.map(`, `tickets.slice(1, 2).map(`),
		change("its row is far down", resolved, `[[101,`, `[...Array.from({length: 30}, (_, i) => [200 + i, 'Request ' + i, 'Open']), [101,`),
		change("its row's state changes", sees(byNumber, "Solved 102"), vpn, `[102, 'Cannot reach the VPN from home', 'Waiting'], `),
		change("show more tickets", sees(more, "20 shown"), `>Load more<`, `>Show more tickets<`),
		change("export to a format", sees(export, "File ready"), `>Export tickets<`, `>Export as CSV<`),
		change("a button becomes a link at the top", sees(export, "File ready"), exportButton, ``, `<h2>Queue</h2>`, `<h2>Queue</h2><a href="#csv" data-says="File ready">Export tickets</a>`),
		change("closed tickets and an arrow", sees(closed, "7 closed"), `>View closed tickets<`, `>Closed tickets →<`),
		change("tab: open a ticket", filed, `>New ticket<`, `>Open a ticket<`),
		change("tabs become a nav of links", filed, `<div id="tabs" role="tablist">`, `<div role="navigation">`, `<div class="tab" role="tab" data-view="compose">New ticket</div>`, `<a href="#new" data-view="compose">New ticket</a>`),
		change("field: summary", filed, `>Subject<`, `>Summary<`),
		change("field: requester's address", filed, `>Requester email<`, `>Requester's email address<`),
		change("select: priority level", filed, `>Priority<`, `>Priority level<`),
		change("field: describe the problem", filed, `>Description<`, `>Describe the problem<`),
		change("fields change order, and one is added", filed, subjectField, `<p><label>Team <input></label></p>`, `<p><label><input type="checkbox"`, subjectField+`<p><label><input type="checkbox"`),
		change("checkbox: by email", filed, `Notify the requester`, `Notify requester by email`),
		change("submit ticket", filed, `>Create ticket<`, `>Submit ticket<`),
		change("a new heading, id and name at once", filed, `Tell us what happened`, `New request`, createButton, `<button class="cta"><span>Create</span></button>`),
		change("a view comes late", filed, `if (view) show(view);`, `if (view) { $('#view').innerHTML = '<progress></progress>'; setTimeout(show, 1500, view); }`),
		change("tab: team members", out, `>Team<`, `>Team members<`),
		change("each icon names its row", out, `aria-label="Remove member"`, `aria-label="Remove ${name}"`),
		change("icons become words", out, `aria-label="Remove member" onclick="ask('${name}')">${icon}`, `onclick="ask('${name}')">Remove`),
		change("a dialog is reworded", out, `<h3>Remove ${name}?</h3>`, `<h3>Are you sure?</h3>`, `is out">Remove<`, `is out">Yes, remove<`),
		change("rows reversed, checkboxes relabelled", sees(pick, "Picked Sam Okoro"), `agents.map(`, `agents.reverse().map(`, `aria-label="Select ${name}"`, `aria-label="${name}"`),
		change("field: a placeholder in place of its label", invited, `aria-label="Email to invite"`, `placeholder="Email address"`),
		change("invite", invited, `>Send invite<`, `>Invite<`),
		change("tab: billing and plans", chosen, `>Billing<`, `>Plans & billing<`),
		change("each button names its plan", chosen, `>Choose plan<`, `>Choose ${name}<`),
		change("plans reordered, and a price changes", chosen, bothPlans, `${plan('Growth', 35)}${plan('Scale', 99)}${plan('Starter', 9)}`),
		change("sections change places", billed, bothAddresses, `${address('invoice', 'Invoice address')}${address('office', 'Office address')}`),
		change("field: town or city", billed, `<span>City</span>`, `<span>Town / City</span>`),
		change("save address", billed, `>Update address<`, `>Save address<`),
		change("tab: automations", polled, `>Automation<`, `>Automations<`),
		change("switch: customer satisfaction", polled, `Send satisfaction survey`, `Send customer satisfaction surveys`),
		change("a switch becomes a checkbox", polled, `<button role="switch" id="poll" aria-checked="false" aria-label="Send satisfaction survey" onclick="flip(this)">${icon}</button>`,
			`<input type="checkbox" onchange="say('poll is ' + this.checked)">`),
		change("one of two saves names its section", signed, signatureSave, `<button id="keep-bye" data-says="Signature kept">Save signature</button>`),
		change("both saves are reworded", signed, `>Save<`, `>Apply changes<`),
		change("run now", sees(run, "Rules ran"), `>Run rules now<`, `>Run now<`),
	}, regressions: []mutation{
		change("field: exclude by keyword", keyword, `Filter by keyword`, `Exclude by keyword`),
		change("field: filter by agent", keyword, `Filter by keyword`, `Filter by agent`),
		change("an icon now resets", refresh, `title="Refresh"`, `title="Reset queue"`),
		change("assign to someone", take, `>Assign to me<`, `>Assign to…<`),
		change("assign to team", take, `>Assign to me<`, `>Assign to my team<`),
		change("unassign", take, `>Assign to me<`, `>Unassign me<`),
		change("reopen", resolve, `>Resolve<`, `>Reopen<`),
		change("a state in place of the button", resolve, resolveButton, `<span data-testid="resolve-${n}">Resolved</span>`),
		change("its row goes, and its number moves", resolve, vpn, `[102, 'Cannot reach the wiki', 'Open'], `),
		change("its row has another number", byNumber, `[102,`, `[1020,`),
		change("its row loses it, and a bulk button comes", resolve, resolveButton, "${n === 102 ? '' : `"+resolveButton+"`}", `<h2>Queue</h2>`, `<h2>Queue</h2><button>Resolve</button>`),
		change("only another row is left", resolve, `tickets.map(`, `tickets.slice(2).map(`),
		change("disabled by aria", resolve, `data-testid="resolve-${n}"`, `aria-disabled="true"`),
		change("show fewer", more, `>Load more<`, `>Show fewer<`),
		change("learn more", more, `>Load more<`, `>Learn more<`),
		change("import tickets", export, `>Export tickets<`, `>Import tickets<`),
		change("export contacts", export, `>Export tickets<`, `>Export contacts<`),
		change("export and purge", export, `>Export tickets<`, `>Export and purge tickets<`),
		change("open tickets", closed, `>View closed tickets<`, `>View open tickets<`),
		change("any tickets", closed, `>View closed tickets<`, `>View tickets<`),
		change("close tickets", closed, `>View closed tickets<`, `>Close tickets<`),
		change("its tab goes, and a near one stays", compose, `<div class="tab" role="tab" data-view="compose">New ticket</div>`, ``),
		change("field: removed, and the next takes its id", subject, subjectField, ``, `"mail"`, `"subject"`),
		change("field: assignee email", mail, `>Requester email<`, `>Assignee email<`),
		change("field: requester name", mail, `>Requester email<`, `>Requester name<`),
		change("select: department", priority, `>Priority<`, `>Department<`),
		change("field: internal description", story, `>Description<`, `>Internal description<`),
		change("checkbox: another person", notify, `Notify the requester`, `Notify the manager`),
		change("checkbox: does not stay checked", notify, `id="cc"`, `id="cc" onclick="return false"`),
		change("only save draft is left", create, createButton, ``, `id="draft"`, `id="file"`),
		change("create template", create, `>Create ticket<`, `>Create ticket template<`),
		change("close ticket", create, `>Create ticket<`, `>Close ticket<`),
		change("transparent cover", create, createButton, `<span style="position:relative">`+createButton+`<span style="position:absolute;inset:-12px"></span></span>`),
		change("its row loses its checkbox", pick, `<input type="checkbox" aria-label="Select ${name}" data-says="Picked ${name}">`,
			"${name === 'Sam Okoro' ? '' : `<input type=\"checkbox\" aria-label=\"Select ${name}\">`}"),
		change("an icon now promotes", kick, `aria-label="Remove member"`, `aria-label="Promote member"`),
		change("the dialog is about someone else", sure, `<h3>Remove ${name}?</h3>`, `<h3>Remove Noor Haddad?</h3>`),
		change("the dialog is about everything", sure, `<h3>Remove ${name}?</h3>`, `<h3>Remove all members?</h3>`),
		change("the dialog never opens", sure, `onclick="ask('${name}')"`, ``),
		change("revoke invite", invite, `>Send invite<`, `>Revoke invite<`),
		change("send invoice", invite, `>Send invite<`, `>Send invoice<`),
		change("its plan is another", plan, `'Growth'`, `'Growth Plus'`),
		change("cancel plan", plan, `>Choose plan<`, `>Cancel plan<`),
		change("its section goes", city, bothAddresses, `${address('invoice', 'Office address')}`),
		change("field: country", city, `<span>City</span>`, `<span>Country</span>`),
		change("switch: stop", survey, `Send satisfaction survey`, `Stop sending satisfaction survey`),
		change("only the other section's save is left", save, signatureSave, ``, `id="keep-hello"`, `id="keep-bye"`),
		change("run later", run, `>Run rules now<`, `>Run rules tonight<`),
	}}
}
