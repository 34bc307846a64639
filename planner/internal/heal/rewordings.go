package heal

// Products swap these for one another on the same control. They are looser than
// the grounder's synonyms, so they count only when something else shows that the
// control is the same one. A phrase may be in several lines; two are kin only if they share a line.

// kinTerms stand for each other anywhere in a name.
const kinTerms = `
sign in, log in, login, signin, log on, logon, sign on
sign out, log out, logout, signout, log off, sign off
sign up, signup, register, enroll, enrol
continue, next, proceed, next step, carry on
continue shopping, keep shopping
start, begin, launch
back, previous, prev, return, go back
save, update, store
submit, send
submit, confirm
post, publish
confirm, complete, finish, finalize, finalise
verify, validate
review, preview
accept, agree, consent
decline, reject, deny, refuse
done, complete, finished, completed
delete, remove, trash, erase, discard, bin
edit, change, modify, update, amend, adjust
customize, customise, configure, personalize
add, create, new
add, put, insert
write, compose
reply, respond, answer
search, find, look up, lookup, look for, query
filter, refine
sort, order by, arrange
apply, redeem, use
retry, try again
refresh, reload
copy, duplicate
upload, attach
download, export
download, get
request, ask
generate, create
calculate, compute, work out
choose, select, pick
buy, purchase, order
book, reserve, schedule
freeze, lock
unfreeze, unlock
mute, silence
connect, link
track, trace
donate, give, contribute
enable, turn on, activate, switch on
disable, turn off, deactivate, switch off
increase, increment, plus
decrease, decrement, minus
checkout, check out
booking, reservation
appointment, booking, visit
meeting, event
cart, basket, bag, trolley
wishlist, wish list, favorites, favourites, saved items
coupon, promo, promotion, voucher, discount, promotional
settings, preferences, options, configuration
help, support, assistance, customer service, customer support
home, homepage, home page, start page
shop, store, catalog, catalogue, products
product, item, article
clothing, clothes, apparel, fashion
task, todo, to do
ticket, issue, case
post, article, story
course, class
order, purchase
transfer, payment
transaction, activity
invoice, bill
payee, recipient, beneficiary
member, teammate, team member, user, colleague
customer, client
employee, staff
guest, traveler, traveller, passenger
doctor, physician, clinician
medicine, medication
trip, journey
movie, film
song, track
plan, subscription, membership
workspace, space
folder, directory
file, document, attachment
tag, label
category, type, kind
report, analytics, insights, statistics, stats
menu, navigation
notifications, alerts
message, comment, note
feedback, comment
photo, picture, image, avatar
email, e mail, email address, e mail address, mail
sms, text message
username, user name, user id, login name, login id, handle
display name, nickname, screen name
password, passphrase, passcode
confirm password, repeat password, retype password, re enter password, password again, password confirmation, verify password
2fa, mfa, two factor authentication, two factor, two step verification, 2 step verification, multi factor authentication
verification code, one time code, confirmation code, otp
phone, phone number, telephone, telephone number, mobile, mobile number, mobile phone, cell phone, tel, contact number
name, full name
first name, given name, forename
last name, surname, family name
address, street address, street
apartment, apt, flat, suite, unit
zip, zip code, postcode, post code, postal code
city, town
state, province, region, county
company, organization, organisation, business, employer
job title, position, occupation
website, url, web site
card, credit card, payment card
cardholder, card holder, name on card, cardholder name
cvv, cvc, security code
expiry, expiration, expires, expiry date, expiration date, valid until
birthday, date of birth, birth date, birthdate
due date, deadline, due
destination, going to, where to
origin, leaving from, where from
quantity, qty, how many
amount, sum, how much
price, cost
reference, memo
location, venue, place
assignee, assigned to, assign to
shipping, delivery
pickup, pick up, collection
express, fast, priority, expedited
standard, regular, normal
international, abroad, overseas, foreign
terms, terms and conditions, terms of service, terms of use, conditions
newsletter, mailing list, email updates
offers, deals, promotions
dark mode, dark theme, night mode
daily, every day, per day
weekly, every week, per week
monthly, every month, per month
yearly, annual, annually, every year, per year
newest, latest, most recent
car, auto
`

// kinNames stand for each other only as whole names: "Apply" may become "Save", and "Apply coupon" may not become "Save coupon".
const kinNames = `
sign in, sign in to account, access account
sign out, sign out of account
sign up, join, open account, get started, sign up for account, create free account, sign up free
forgot password, reset password, recover password, trouble signing in, cant sign in
remember me, remember this device, remember login, stay signed in on this device
continue, get started, start, lets go
continue, forward
continue shopping, keep shopping, back to shop, back to store, back to products, return to shop, shop more
save, apply
save, done
save, submit
save, confirm
submit, post
send, post
ok, done, close
ok, yes, confirm
accept, allow
accept all, allow all, accept cookies, accept all cookies, allow cookies, allow all cookies
decline, no thanks
cancel, dismiss
skip, not now, skip for now, skip this step
close, exit
close, hide
clear, reset, start over
clear filters, reset filters, remove filters, clear all filters, reset all filters
clear search, reset search
clear form, reset form
clear cart, remove all items
clear completed, remove completed, clear done
mark as done, mark done, mark as complete, mark complete, mark as completed, complete, done
mark all as read, mark all read
add, add to cart
add comment, post comment, leave comment, write comment, submit comment, send comment, comment
add review, write review, leave review
post review, submit review, publish review
invite, send invite, send invitation
add member, invite member, invite teammate, add teammate, invite user, add user
search, go, run search
place order, submit order, confirm order, complete order, finish order, send order, finalize order, order now, buy now, pay now, pay, buy, complete purchase, confirm purchase, finish purchase, make purchase, complete checkout, finish checkout, confirm and pay, submit payment, complete payment, confirm payment, make payment
book, book now, confirm booking, complete booking, confirm reservation, complete reservation, make reservation, make booking
transfer, send money, move money, transfer money, transfer funds, make transfer, send transfer, send payment
confirm transfer, confirm payment, confirm and send
deposit, add money, add funds, top up
subscribe, sign up, join, sign me up
favorite, star, add to favorites, save to favorites
add to wishlist, save to wishlist
bookmark, save
upload, choose file, select file, browse files, upload file
account, profile
dashboard, home, overview
people, team, members, users
inbox, messages
orders, order history, purchases, purchase history
details, info, learn more, read more, more info, more, more details
help, help center, get help, faq
contact, get in touch, contact support
bio, biography, about me, about you, about yourself
description, details
title, subject
title, name
from account, pay from, source account, transfer from, send from
to account, pay to, destination account, transfer to, send to
start date, starts, starts on, begins
end date, ends, ends on
check in, check in date, arrival, arrival date
check out, check out date, departure, departure date
departure, departure date, depart, leaving on
guests, number of guests, party size, how many guests
card, card number
account number, account no
coupon, promo code, code
`
