package grammar

import "tapfarm/planner/internal/words"

// classes are the $names of patterns. The first word of a clause may add a third-person -s.
var classes = map[string]string{
	"tap": "tap, click, press, hit, touch, push, single click, left click, left-click, tapped, clicked, pressed, focus, click into, click in, tap into, tap in, " +
		"click inside, tap inside, focus on, tap where it says, click where it says, single tap, click through to, mash",
	"press":     "press, hit, tap, click, push, send, use, press on, tap on",
	"doubletap": "double tap, double click, double-tap, double-click, doubletap, doubleclick, dblclick, double press, tap twice, click twice",
	"longpress": "long press, long-press, longpress, long tap, long-tap, long click, long-click, press and hold, tap and hold, touch and hold, click and hold, " +
		"press & hold, tap & hold, touch & hold, press-and-hold, tap-and-hold, hold down, hold",
	"choose": "select, choose, pick",
	"open": "open, open up, go to, go into, goto, navigate to, switch to, switch over to, switch back to, move to, head to, jump to, return to, visit, view, show, expand, collapse, " +
		"launch, start, access, follow, browse to, bring up, pull up, see, use, activate, change to, drill into, head over to, go over to, get to, display",
	"goto":      "open, go to, goto, navigate to, visit, load, browse to, follow, launch",
	"type":      "type in, type, enter in, enter, input, write, put in, put, fill in, fill out, fill, key in, insert, provide, paste, typed, entered, supply, type out, specify, punch in",
	"into":      "into, in, in to, inside, within",
	"thetext":   "the text, the value, the word, the string, the number, the phrase, the term, the query, the keyword, the words, text, value",
	"contentof": "the text in, the text from, the text of, the value of, the value in, the content of, the contents of, all text in, all text from, text in, text from, everything in",
	"valueof":   "the value of, the text of, the value in, the text in, the placeholder of, the placeholder in, the hint of, the hint in",
	"turnon":    "turn on, switch on, toggle on, flip on, enable, activate, check, check off, tick, tick off",
	"turnoff":   "turn off, switch off, toggle off, flip off, disable, deactivate, uncheck, untick, deselect, unselect",
	"remember":  "remember, capture, store, save, note, read, extract, get",
	"side":      "up, down, left, right, upward, downward",
	"alittle":   "a bit, a little, once, more, further, again, on the screen, on the page, the page, the screen",
	"stop":      "stop, close, kill, terminate, quit, force stop, force-stop, force close, force quit",
	"storage":   "local storage, localstorage",
	"background": "background the app, send the app to the background, send the app to background, put the app in the background, " +
		"put the app in background, move the app to the background, minimize the app, minimise the app",

	// Verbs that are also the labels of controls.
	"command": "add, create, new, delete, remove, edit, rename, save, cancel, close, dismiss, confirm, submit, accept, agree, allow, grant, deny, decline, reject, " +
		"dont allow, do not allow, approve, acknowledge, log in, login, sign in, log out, logout, sign out, log off, sign up, register, continue, proceed, skip, next, " +
		"finish, complete, apply, reset, clear, retry, try again, refresh, search, share, copy, paste, send, reply, forward, download, upload, export, import, print, " +
		"play, pause, stop, start, resume, restart, record, mute, unmute, increase, decrease, increment, decrement, reduce, raise, lower, zoom in, zoom out, undo, redo, " +
		"show, hide, reveal, sort, filter, like, unlike, heart, unheart, un-heart, star, unstar, un-star, unfavorite, unfavourite, unsave, favorite, favourite, bookmark, follow, unfollow, subscribe, unsubscribe, connect, disconnect, pair, install, " +
		"uninstall, update, upgrade, sync, scan, check out, checkout, check for, check in, place, pay, buy, book, archive, restore, discard, duplicate, mark, exit, quit, " +
		"leave, join, call, invite, publish, post, change, manage, take, get, learn, read, run, generate, calculate, attach, pin, unpin, lock, unlock, select all, " +
		"view, resend, recover, rotate, crop, flip, switch, compose, empty, erase, destroy, trash, modify, swap, rate, review, report, block, unblock, request, redeem, claim, " +
		"transfer, withdraw, deposit, donate, order, reorder, reserve, schedule, assign, track, test, try, watch, listen, shuffle, repeat, rewind, replay, rescan, reload, " +
		"reconnect, recenter, renew, revert, revoke, unpair, unlink, link, unarchive, forget, contact, ask, chat, browse, explore, discover, compare, convert, translate, " +
		"preview, customize, customise, configure, calibrate, capture, snooze, end, begin, back up, backup, top up, log, move, merge, split, star, flag, vote, comment, " +
		"minimize, maximize, enlarge, shrink, dictate, opt in, opt out, answer, hang up, abort, ignore, authorize, authenticate, analyze, analyse, load, shop, keep, " +
		"expand, collapse, give, make, adjust, set up, sell, rent, enroll, activate, migrate, pick up, write",

	"is": "is, are, was, were, be, to be, should be, must be, will be, shall be, becomes, become, to become, gets, has been, have been, remains, remain, stays, " +
		"is now, are now, is still, are still, is currently, is already, should now be, should still be, should remain, should become, are all, are both, is also, " +
		"can be, is being, needs to be, has to be, is back, are back, should be back, is again, are again, stay, should stay, is once again",
	"isnt": "is not, are not, isnt, arent, was not, were not, wasnt, should not be, shouldnt be, must not be, to not be, not to be, is no longer, are no longer, " +
		"should no longer be, is not being, cant be, can no longer be, has not been, is never, is still not, is not yet, will not be, cannot be",
	"be":    "$is, $isnt",
	"shown": "visible, shown, displayed, present, showing, listed, there, rendered, seen, open, opened, loaded, available, in view, found, offered, suggested, back, revealed, here",
	"gone":  "gone, hidden, absent, invisible, missing, removed, closed, dismissed",
	"appears": "appears, appear, to appear, should appear, has appeared, shows up, show up, to show up, to show, should show up, pops up, exists, exist, should exist, opens, to open, " +
		"should open, loads, to load, does not appear, doesnt appear, do not appear, should not appear, does not exist, doesnt exist, should not exist, no longer appears, " +
		"no longer exists, does not show up, never appears, reappears, reappear, should reappear, comes back, comes up, slides in, slides up, should pop up, has opened, no longer appear",
	"vanishes": "disappears, disappear, to disappear, should disappear, has disappeared, have disappeared, vanishes, goes away, to go away, closes, to close, should close, " +
		"go away, should go away, has gone, have gone, has gone away, should vanish, has closed, close",
	"onscreen": "on screen, on the screen, on the page, on page, on-screen, onscreen, anywhere, anymore, any more, anywhere on the page, anywhere on the screen, on this screen, on this page",
	"isee": "i see, i can see, i should see, you see, you can see, you should see, we see, we should see, user sees, the user sees, user should see, the user should see, " +
		"i should be able to see, you should be able to see, user should be able to see, the user should be able to see, i am able to see, we can see, " +
		"user can see, the user can see, see, should see, you find, i do not see, i dont see, i should not see, i cannot see, i cant see, i no longer see, you do not see, " +
		"you dont see, you should not see, user should not see, the user should not see, the user does not see, user does not see, should not see",
	"iam": "i am, im, we are, you are, user is, the user is, i should be, user should be, the user should be, i am not, user is not, the user is not",
	"iamon": "i am on, im on, we are on, were on, you are on, user is on, the user is on, i should be on, the user should be on, i land on, the user is taken to, the user is redirected to, user is redirected to, " +
		"i am back on, we are back on, you are back on, i am taken to, we are taken to, you are taken to, we land on, you land on, the user lands on, we should be on, you should be on, " +
		"the app is on, the app goes to, the app returns to, we return to, you return to, i am still on, we are still on, you are still on, we stay on, you stay on",
	"thereis": "there is, there are, theres, there should be, there is now, there are now, there are still, there is not, there isnt",
	"shows": "shows, offers, holds, should offer, should hold, should now show, should still show, should now read, should still read, should now say, should still say, should still contain, " +
		"should now contain, should now have, should still have, should now list, displays, contains, includes, says, lists, mentions, has, reads, show, display, contain, include, say, have, read, to show, to contain, to say, to have, " +
		"should show, should display, should contain, should include, should mention, should say, should have, should read, should list, now shows, still shows, must contain, must show, " +
		"does not show, does not display, does not contain, does not include, does not say, does not have, does not list, doesnt show, doesnt contain, doesnt have, doesnt say, " +
		"should not show, should not display, should not contain, should not include, should not have, no longer shows, no longer contains, no longer lists, no longer has",
	"compare": "$shows, equals, equal, =, ==, !=, >, <, >=, <=, matches, match, should equal, should match, to equal, is equal to, is exactly, is the same as, should be equal to, " +
		"does not equal, doesnt equal, should not equal, is not equal to, does not match, differs from, is different from, " +
		"keeps the value, still has the value, has value, has the value, has the value of, has a value of, has text, has the text, have value, have the value, should have value, should have the value, should have text, " +
		"should have the text, does not have the value, is filled with, is prefilled with, is pre-filled with, is auto-filled with, is preset to, defaults to, is populated with, should be filled with, should be prefilled with, should be pre-filled with, " +
		"has the subtitle, has the summary, has the label, has the placeholder, has placeholder, has the hint, is labelled, is labeled, is titled, is named, is called, changes to, changed to, updates to, is updated to, " +
		"comes to, adds up to, amounts to, goes to, goes up to, goes down to, goes back to, drops to, falls to, rises to, climbs to, increases to, decreases to, returns to, is back to, is back at, should be back to, should be back at, should go back to, should return to, is down to, is up to, " +
		"has dropped to, has fallen to, has risen to, has changed to, has gone up to, has gone down to, has increased to, has decreased to, stays at, remains at, is still at, stands at, is now at, " +
		"go up to, go down to, drop to, rise to, change to, come to, should change to, should come to, should drop to, should go up to, should go down to, should update to, now reads, still reads, now says, still says, now has, still has, now lists, now contains, " +
		"starts with, begins with, ends with, should start with, should end with, to end with, does not start with, does not end with, " +
		"is greater than, is more than, is higher than, is larger than, is above, is over, is less than, is lower than, is smaller than, is fewer than, is below, is under, " +
		"should be under, should be below, should be over, should be above, should be more than, costs, should cost, is priced at, is marked, is tagged, " +
		"are greater than, are more than, are higher than, are above, are over, are less than, are lower than, are below, are under, are at least, are at most, " +
		"costs less than, cost less than, costs more than, cost more than, costs under, cost under, costs at most, cost at most, costs at least, cost at least, " +
		"is not greater than, is not more than, is not less than, is no more than, is no less than, is not above, is not below, should not be more than, should not be less than, " +
		"is at least, is at most, should be greater than, should be less than, should be at least, should be at most",
	"byhandle": "by its handle, by the handle, by his handle, by her handle, by their handle, with its handle, with the handle, using its handle, using the handle",
	"comes":    "$appears, comes, now comes, should come, should now come, sits, now sits, moves, has moved",
	"raise":    "increase, raise, increment, bump, bump up",
	"lower":    "decrease, lower, reduce, decrement, drop",
	"badge":    "badge, badge count, number, count, counter",
	"remains":  "remain, remains, should remain",
	"place":    "first, second, third, fourth, fifth, last, at the top, at the bottom, at the end, on top, to the top, to the bottom, to the end",
	"bound":    "all, exactly, only, just, at least, at most, more than, fewer than, less than",
	"state": "on, off, checked, unchecked, ticked, unticked, enabled, disabled, clickable, tappable, editable, inactive, greyed out, grayed out, selected, unselected, deselected, " +
		"active, current, highlighted, chosen, focused, in focus, empty, blank, cleared, filled, filled in, completed, complete, done, crossed out, struck through, " +
		"masked, obscured, expanded, unfolded, collapsed, folded",
	"log":      "console, browser console, console log, javascript, js, device log, logcat, network, network log",
	"outcome":  "was made, is made, was sent, is sent, has been made, was not made, was not sent, failed, fails, succeeded, succeeds, was successful, is successful",
	"returned": "returned, returns, responded with, responds with, got, has, was made with",
	"exists":   "exists, is set, is present, does not exist, doesnt exist, is not set, is not present, is gone, is absent, is removed, is missing",
}

// sureVerbs start a clause wherever they follow an "and" or a comma.
var sureVerbs = words.Set("tap click press hit type enter input fill verify verifie assert expect ensure validate check confirm make select choose pick open go navigate " +
	"scroll swipe wait turn switch toggle enable disable uncheck untick tick clear set double double-click double-tap long long-press long-tap right-click hover drag " +
	"write put hold touch hide launch visit upload remember")

// goalVerbs start a clause that may be beyond the grammar.
var goalVerbs = words.Set("buy purchase order complete finish find figure ensure try do perform")

// judgements make a command a goal that needs a model: "add the cheapest mug".
var judgements = words.Set("cheapest priciest best worst most least highest lowest largest smallest biggest valid invalid random any whichever every each credentials")

// purposeChecks follow an action and start a check.
var purposeChecks = phrasesOf("to verify, to assert, to check that, to check if, to check whether, to confirm that, to ensure, to make sure, to validate that, to see that, to see if, " +
	"in order to verify, in order to ensure")

// verbForms are the -ing forms, and the usual slips, of verbs that no label starts with.
var verbForms = map[string]string{
	"tapping": "tap", "clicking": "click", "pressing": "press", "hitting": "hit", "selecting": "select", "choosing": "choose", "toggling": "toggle",
	"clcik": "click", "clik": "click", "cilck": "click", "verfiy": "verify", "verfy": "verify", "veriy": "verify", "selct": "select", "swiping": "swipe", "entering": "enter",
}

// refusals start a step that asks for something not to be done.
var refusals = words.Set("do dont never avoid if unless")

// fieldWords close the name of a field, and so are not what to type into it.
var fieldWords = words.Set("address number name code field email password username details credentials value text id")

var checkVerbs = phrasesOf("verify, verify that, verify if, verifies, verifies that, assert, assert that, asserts, expect, expect that, expects, ensure, ensure that, ensures, " +
	"validate, validate that, make sure, make sure that, makes sure, check, check that, check if, check whether, checks, checks that, confirm, confirm that, confirms, confirms that, " +
	"expected, expected result, result should be, observe, observe that, notice, see that, wait for, wait until, wait till, waits for, waits until, wait to see, expect to see, look for, " +
	"double check, double check that, test that, note that, notice that, verify whether, validates, observes")

// hesitantVerbs start a check or an action: "Check Remember me".
var hesitantVerbs = words.Set("check checks confirm confirms")

var joints = phrasesOf("and, then, go ahead and, ,, ;, ., \n, after that, afterwards, followed by, ->, →, =>, >, and also, and finally, and next, but, while, whereas")

var marks = phrasesOf(",, ;, ., !, \n")

var fullStops = phrasesOf("., ;, \n, then, afterwards")

var openings = phrasesOf("the user, user, i, we, you, please, now, first, next, finally, lastly, also, when, given, just, try to, should, can, will, must, want to, lets, -, *, " +
	"go ahead, need to, have to, attempt to, simply, kindly, as a user, the tester, they, he, she, would like to, proceed to, wants to, tries to, selects to, chooses to, choose to, this time, go on to, decides to, •")

var conditions = phrasesOf("if present, if visible, if shown, if displayed, if it appears, if it exists, if it is visible, if it is shown, if it is present, if it is there, " +
	"if its visible, if it shows up, if available, if prompted, if asked")

var omissions = words.Set("typing entering filling select choose picking ticking checking changing making confirming saving submitting press tap click hit sending")

var timeLimits = phrasesOf("within, up to, for up to, at most, for at most")

// descriptions start words that say what to type and are not the text itself.
var descriptions = phrasesOf("a valid, an invalid, a random, some random, any valid, a wrong, an incorrect, the correct, the wrong, a unique, valid, invalid, random, the same, your")

// vague are no text to type.
var vague = words.Set("nothing anything something")

// inputWords end words that say what kind of text to type: "a long string".
var inputWords = words.Set("string space spaces characters chars letters digits word words")

// fieldJoints stand between a value and its field, and end no field's name.
var fieldJoints = words.Set("with into to as")

// fieldMarkers in an unquoted value mean that the step names a field.
var fieldMarkers = phrasesOf("in, into, inside, within, as, with, field, box, input, textbox")

var negators = []string{"not", "no", "never", "isnt", "arent", "wasnt", "shouldnt", "doesnt", "dont", "cannot", "cant", "!=", "differs", "different"}

var goneWords = []string{"absence", "gone", "hidden", "absent", "invisible", "missing", "removed", "closed", "dismissed", "disappear", "disappeared", "vanish", "vanishes", "away", "close"}

var statusWords = []string{"open", "opened", "closed", "available", "loaded", "found"}

var copulas = phrasesOf("is, are, be, was, were, not, isnt, arent, should, does, doesnt, do, longer, to, been, never, must, will, is now, is still, should now, should still")

// trailers end a check, and so are no part of its subject.
var trailers = phrasesOf("visible, shown, displayed, present, listed, gone, hidden, on screen, on the screen, on the page, appears")

var operatorTails = phrasesOf("value, the value, a value of, text, the text, equal to, exactly, set to, greater than, less than, more than, at least, at most, the same as, " +
	"marked, tagged, priced at, different from, filled with, prefilled with, pre-filled with, populated with, higher than, lower than, now, still, no longer")

var operators = []struct {
	op    Op
	words []string
}{
	{StartsWith, []string{"start", "begin"}},
	{EndsWith, []string{"end"}},
	{AtLeast, []string{"least", ">="}},
	{AtMost, []string{"most", "<="}},
	{Above, []string{"greater", "more", "higher", "larger", "above", "over", ">"}},
	{Below, []string{"less", "lower", "smaller", "fewer", "below", "under", "<"}},
	{Contains, []string{"contain", "include", "mention"}},
	{Equals, []string{"value", "equal", "been"}},
	{Contains, []string{"show", "display", "say", "list", "offer", "hold", "has", "have", "read", "cost", "priced", "marked", "tagged"}},
}

var states = lexiconOf(map[State]string{
	On: "on, checked, ticked", Off: "off, unchecked, unticked", Enabled: "enabled, clickable, tappable, editable", Disabled: "disabled, inactive, greyed, grayed",
	Selected: "selected, unselected, deselected, active, current, highlighted, chosen", Focused: "focused, focus", Empty: "empty, blank, cleared, filled",
	Done: "completed, complete, done, crossed, struck", Masked: "masked, obscured", Expanded: "expanded, unfolded, collapsed, folded",
})

var httpMethods = words.Set("GET POST PUT PATCH DELETE HEAD OPTIONS")
