package grounder

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"tapfarm/planner/internal/grammar"
	"tapfarm/planner/internal/match"
	"tapfarm/planner/internal/words"
	"tapfarm/planner/layout"
	"tapfarm/planner/quantity"
	"tapfarm/planner/screen"
)

// month is the days of a calendar from its 1st on, and the month that they are said to be in.
type month struct {
	days  []*layout.Node
	year  int
	month time.Month
	title *layout.Node
}

// pickDate turns a calendar to the month of a date, and taps the day.
func (g *grounding) pickDate(text string) match.Result {
	dates := quantity.Dates(g.shown(text), time.Now())
	var months []month
	if len(dates) == 1 && !strings.Contains(text, ":") {
		months = g.months()
	}
	if len(months) == 0 {
		return noWidget("No calendar on screen")
	}
	date, first := dates[0], months[0]
	if !strings.Contains(text, strconv.Itoa(date.Year())) && strings.ContainsAny(text, "0123456789") && g.walk.loop.rounds == 0 {
		// With no year given, it is the one that is nearest to what the calendar shows.
		date = date.AddDate(first.year-date.Year()+int(first.month-date.Month())/7, 0, 0)
	}
	goal := 12*date.Year() + int(date.Month())
	if g.walk.loop.rounds > 0 {
		goal = g.walk.loop.goal
	}
	for _, m := range months {
		if 12*m.year+int(m.month) == goal && date.Day() <= len(m.days) {
			return tapOn(m.days[date.Day()-1].Thing())
		}
	}
	turn := g.monthButton(first, goal > 12*first.year+int(first.month))
	if turn == nil {
		return match.Result{Outcome: match.Absent, Message: "The calendar does not show " + date.Format("January 2006"), Rank: 1}
	}
	shown := first.month.String() + " " + strconv.Itoa(first.year)
	return g.again(tapOn(turn), shown, goal, "The calendar stays at "+shown)
}

func (g *grounding) turnMonth() match.Result {
	if months := g.months(); len(months) > 0 {
		if turn := g.monthButton(months[0], g.Direction == screen.Right); turn != nil {
			return tapOn(turn)
		}
	}
	return noWidget("No calendar with a button for that month on screen")
}

// months finds runs of the numbers from 1 to 28 or more, seven to a line.
func (g *grounding) months() []month {
	var all []month
	var days []*layout.Node
	end := func() {
		const week, shortest = 7, 28
		if len(days) >= shortest && layout.SameColumn(days[0].Bounds, days[week].Bounds) {
			if m := g.dated(days); m.title != nil {
				all = append(all, m)
			}
		}
		days = nil
	}
	for _, t := range g.Texts {
		digits, _, _ := strings.Cut(t.Text, " ")
		day, err := strconv.Atoi(digits)
		switch {
		case err != nil || !t.Available() || day == len(days):
		case !layout.SameColumn(t.Bounds, g.Bounds): // the months on either side, which wait to slide in
		case day == len(days)+1:
			days = append(days, t)
		case day == 1:
			end()
			days = append(days, t)
		}
	}
	end()
	return all
}

// dated reads the month and year from the nearest texts above the days, or from a day's own label.
func (g *grounding) dated(days []*layout.Node) month {
	m := month{days: days}
	own := quantity.Dates(days[len(days)/2].Thing().Label+" "+days[len(days)/2].Name, time.Time{})
	for _, t := range slices.Backward(g.Texts[max(0, days[0].TextsBefore-4*layout.Neighbourhood):days[0].TextsBefore]) {
		if !t.Available() || strings.Count(t.Text, " ") > 3 || m.month != 0 && m.year != 0 {
			continue
		}
		for word := range strings.FieldsSeq(t.Text) {
			if n := quantity.Month(word); n > 0 && m.month == 0 {
				m.month, m.title = time.Month(n), t
			} else if year, _ := strconv.Atoi(word); year > 1900 && year < 2200 && m.year == 0 {
				m.year = year
			}
		}
		if at := slices.IndexFunc(strings.Fields(t.Text), func(word string) bool { return len(word) <= 2 && layout.IsNumber(word) }); m.year != 0 && m.month == 0 && at >= 0 && strings.Count(t.Text, " ") == 1 {
			n, _ := strconv.Atoi(strings.Fields(t.Text)[at]) // "2031/5"
			m.month, m.title = time.Month(n), t
		}
	}
	if len(own) == 1 && own[0].Year() > 1900 && m.title != nil {
		m.year, m.month = own[0].Year(), own[0].Month()
	}
	if m.year == 0 {
		m.year = time.Now().Year()
	}
	return m
}

// monthButton is the one that says so, or else the wordless one that is nearest to the title on that side.
func (g *grounding) monthButton(m month, onward bool) *layout.Node {
	label, side := "previous month", grammar.LeftOf
	if onward {
		label, side = "next month", grammar.RightOf
	}
	if c, ok := g.controls([]grammar.Target{{Label: label, Literal: true}}).Single(); ok {
		return c.Node
	}
	arrows := slices.DeleteFunc(g.All(grammar.Element), func(n *layout.Node) bool {
		return !layout.SameLine(n.Bounds, m.title.Bounds) || words.Worded(n.Text) && !strings.Contains(n.Text, " ") || n.Bounds.Width() > 2*n.Bounds.Height() || n.Reach != screen.Reachable
	})
	if left := slices.IndexFunc(arrows, func(n *layout.Node) bool { return layout.Along(grammar.LeftOf, m.title.Bounds, n.Bounds) >= 0 }); left < 0 && len(arrows) >= 2 {
		return map[bool]*layout.Node{false: arrows[len(arrows)-2], true: arrows[len(arrows)-1]}[onward] // both stand after the title
	}
	arrows = slices.DeleteFunc(arrows, func(n *layout.Node) bool { return layout.Along(side, m.title.Bounds, n.Bounds) < 0 })
	if len(arrows) == 0 {
		return nil
	}
	return slices.MinFunc(arrows, func(a, b *layout.Node) int {
		return layout.Gap(a.Bounds, m.title.Bounds) - layout.Gap(b.Bounds, m.title.Bounds)
	})
}
