package heal

// rewordings are phrases that products swap for one another on the same
// control. They are looser than the grounder's synonyms, so they count only
// when something else shows that the control is the same one. A phrase may be
// in several lines; two phrases are kin only if they share a line.
const rewordings = `
sign in, log in, login, signin, log on, logon, sign on
sign out, log out, logout, signout, log off, sign off
sign up, signup, register, create account, join, open account, enroll, get started
continue, next, proceed, next step, forward, carry on
continue, get started, start, begin, lets go
continue shopping, keep shopping, back to shop, back to store, back to products, return to shop, shop more
back, previous, prev, return, go back
save, apply, update, store, save changes
save, done, finish
save, submit
submit, send, post
submit, confirm
ok, okay, got it, understood, done, dismiss, close
ok, okay, yes, confirm
accept, agree, allow, consent, approve
decline, reject, deny, refuse, no thanks
cancel, never mind, nevermind, dismiss, abort
skip, not now, maybe later, later, no thanks
close, exit, hide
done, finish, complete, finished, completed
delete, remove, trash, erase, discard, bin
clear, reset, empty, wipe
clear, remove, delete
edit, change, modify, update, amend
add, create, new
add, put, insert
search, find, look up, lookup, look for, query
filter, refine
sort, order by, arrange
apply, redeem, use
retry, try again
refresh, reload
copy, duplicate
upload, attach
download, export
choose, select, pick
buy, purchase, order
place order, submit order, confirm order, complete order, finish order, send order, finalize order, order now, buy now, pay now, pay, buy, purchase, complete purchase, confirm purchase, finish purchase, make purchase, complete checkout, finish checkout, confirm and pay, submit payment, complete payment, confirm payment, make payment
checkout, check out
book, reserve
booking, reservation
subscribe, sign up, join, sign me up
cart, basket, bag, trolley
wishlist, wish list, favorites, favourites, saved items
favorite, favourite, like, star, bookmark
coupon, promo, promotion, voucher, discount, promotional
settings, preferences, options, configuration
account, profile
help, support, assistance, customer service
contact, get in touch
home, homepage, home page, start page
shop, store, catalog, catalogue, products
product, item, article
task, todo, to do
orders, order history, purchases, purchase history
details, info, information, learn more, read more, more info, more
menu, navigation
notifications, alerts
message, comment, note
photo, picture, image
email, e mail, email address, e mail address, mail
username, user name, user id, login name, login id, user
password, passphrase, passcode
forgot password, forgotten password, reset password, lost password, recover password
confirm password, repeat password, retype password, re enter password, password again, password confirmation, verify password
remember me, keep me signed in, keep me logged in, stay signed in, stay logged in, remember this device
phone, phone number, telephone, telephone number, mobile, mobile number, mobile phone, cell phone, tel
name, full name
first name, given name, forename
last name, surname, family name
address, street address, street
zip, zip code, postcode, post code, postal code
city, town
state, province, region
company, organization, organisation, business
card, credit card, payment card
cvv, cvc, security code
expiry, expiration, expires, expiry date, expiration date, valid until
birthday, date of birth, birth date, birthdate
quantity, qty, amount
shipping, delivery
express, fast, priority, expedited
standard, regular, normal
terms, terms and conditions, terms of service, terms of use, conditions
newsletter, mailing list, email updates
dark mode, dark theme, night mode
increase, increment, plus
decrease, decrement, minus
enable, turn on, activate
disable, turn off, deactivate
car, auto
`

// fillers add nothing to what a control does.
const fillers = `a an the my your our me us i we you it its this these please here just of for is are be`

// lightWords only lead to, or round off, the words that matter: "View cart", "Secure checkout".
// A name made of nothing else keeps them.
const lightWords = `go goto view see show open browse proceed continue enter type click tap press choose select manage
now page screen button link field box input item entry changes details info information shopping secure securely quick today
required optional opens overlay tab window`

// qualifiers narrow or redirect an action or a field, so a name that gains or loses one means something else.
const qualifiers = `all every everything everyone everywhere none only other another others more less again later never always
new old current previous next first last middle second confirm repeat draft copy permanently forever guest admin test demo
with without as via by or then instead except off on up down in out back
billing shipping work home backup alternate secondary primary public private free paid monthly yearly annual`

// connectors may come with words that the surroundings explain, and never alone.
const connectors = `from and`

// verbs each name an action, so a name that gains or loses one does something else.
const verbs = `accept add apply approve archive block book buy call cancel change clear close compare copy create decline
delete disable discard download edit empty enable exit export follow forget hide import invite leave lock merge move mute order
pay post print publish refund reject remove rename reorder replace report reset restore return revoke save search send
share skip start stop submit subscribe track transfer undo unsubscribe update upgrade upload verify withdraw`

// graveVerbs cannot be taken back, so their object may not be guessed.
const graveVerbs = `block cancel clear close deactivate delete discard empty end erase leave pay refund remove reset revoke transfer wipe withdraw`
