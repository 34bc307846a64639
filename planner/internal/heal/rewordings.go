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
car, auto, vehicle
package, parcel, shipment
servings, portions, serves
microphone, mic
funds, money
meeting, call
load more, show more, see more, view more
renew, extend
pause, suspend, hold
cancel, void
resend, send again
restart, start again, start over
undo, revert
restore, recover
combine, merge
expand, unfold
collapse, fold
preview, view preview
check in, checkin
sync, synchronize, synchronise
merchant, vendor, supplier, seller
staff, employee, staff member
author, writer
owner, holder
manager, supervisor
teacher, instructor, tutor
student, learner, pupil
people, guest, person, attendee, participant
child, children, kid
department, division
time off, leave, vacation, holiday, pto
salary, wage, compensation
resume, cv
job, vacancy, role, position
role, access level, permission level
priority, urgency, importance
status, state
problem, issue
question, inquiry, enquiry, query
request, requirement
note, remark, memo
instructions, note, directions
workout, training, exercise
ride, trip
quiz, test, exam
lesson, lecture
chat, conversation
group, team
goal, target
limit, cap, maximum
duration, length
frequency, how often, interval
rating, score
review, rating
fee, charge
tip, gratuity
total, sum
line item, line, row
row, entry, record
catalog, inventory
stock, inventory
meal, dish
room, accommodation
direct, nonstop, non stop
one way, single trip
round trip, return trip
pricing, price
documentation, docs
guide, manual, handbook
api key, api token, access token
pin, passcode
link, url
color, colour
gender, sex
nationality, citizenship
country, nation
dob, date of birth
start date, starting date
end date, ending date, finish date
time, hour
read, seen
receipt, proof of purchase
reminder, alert
automatic, auto, automatically
gift card, gift certificate, gift voucher
saved, bookmarked
`

// kinVerbs stand for each other only before one and the same object: "Attach receipt", "Add receipt".
const kinVerbs = `
add, attach, upload
add, write, post
new, write, compose
add, log, record, enter, register
log, record, track
add, save
create, save
create, submit, file
create, place, make
create, generate, build, make
generate, run
book, schedule, reserve, make
book, order, request, get
get, claim
get, generate
get, calculate
send, email
change, set, save
update, set
edit, manage
search, show
start, run
start, take
join, enter
check, see, view, show
start, create
pair, connect, link, add
move, advance
submit, cast
save, bookmark
confirm, book
confirm, place
confirm, schedule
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
add feedback, give feedback, leave feedback, send feedback
add note, leave note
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
orders, order history, past orders, purchases, purchase history
details, info, learn more, read more, more info, more, more details
help, help center, get help, faq
contact, get in touch, contact support, talk to us, contact our team, reach us
bio, biography, about me, about you, about yourself
description, details
title, subject, summary, topic
title, name, heading, headline
message, body, content
from account, pay from, source account, transfer from, send from
to account, pay to, destination account, transfer to, send to
start date, starts, starts on, begins
end date, ends, ends on
check in, check in date, arrival, arrival date
check out, check out date, departure, departure date
departure, departure date, depart, leaving on
guests, number of guests, party size, how many guests, how many people, number of people
return, return date, returning, returning on
from, origin, leaving from, flying from, departing from, from where, departure city, departure airport
to, destination, going to, flying to, to where, arrival city, arrival airport
to, recipient, send to
unit price, price each, price per item
username, login
location, where
verification code, code, security code, 6 digit code
resend code, send code again, send new code, resend verification code
apply filters, filter, filter results, show results, update results
cancel subscription, end subscription
withdraw, cash out
all day, full day, all day event
change photo, upload new photo
current password, old password, existing password
rename, change name, edit name
upload, add file
delete, move to trash, move to bin, send to trash
pin, pin to top
publish, go live, make live
compose, new message, new email
change password, set new password, save new password
discard, dont save, discard changes, leave without saving
same as billing address, use billing address, same as billing
same as shipping address, use shipping address, same as shipping
mark paid, record payment
mark done, mark complete, mark completed, complete task, finish task, complete, done
subscribe, join the list, join mailing list, join newsletter, get updates
pricing, plans, plans and pricing
team, team members
card, card number
account number, account no
coupon, promo code, code
`
