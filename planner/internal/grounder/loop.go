package grounder

import (
	"context"
	"fmt"
	"strconv"

	"tapfarm/planner/internal/match"
)

// mostRounds bounds a clause that acts until the screen shows what it wants.
const mostRounds = 100

// loop is how far such a clause has come.
type loop struct {
	rounds int
	// shown is what the screen showed before the last round, and goal the number that the first round set out for.
	shown string
	goal  int
}

// again marks an action after which the clause looks at the screen once more. The last action must have changed what is shown.
func (g *grounding) again(r match.Result, shown string, goal int, stuck string) match.Result {
	switch last := g.walk.loop; {
	case r.Outcome != match.Act:
		return r
	case last.rounds > 0 && last.shown == shown:
		return match.Result{Outcome: match.Mismatch, Message: stuck, Rank: r.Rank}
	case last.rounds >= mostRounds:
		return match.Result{Outcome: match.Mismatch, Final: true, Message: fmt.Sprintf("Gave up after %d times", mostRounds), Rank: r.Rank}
	}
	r.Opening, g.next = true, loop{g.walk.loop.rounds + 1, shown, goal}
	return r
}

// until repeats the clause's action until its check holds. Of several like controls it takes the first, since all are meant.
func (g *grounding) until(ctx context.Context) match.Result {
	goal := g.judgeAll(ctx, g.Until)
	if goal.Outcome == match.Pass || goal.Outcome == match.Absent && goal.Target != nil {
		goal.Rank = rankWidget
		return goal
	}
	r := g.act()
	if r.Outcome == match.Ambiguous && len(r.Candidates) > 1 && r.Candidates[0].Element.Title() == r.Candidates[1].Element.Title() {
		r = tapOn(g.Of(r.Candidates[0].Element))
	}
	if r.Outcome == match.Absent && g.walk.loop.rounds > 0 {
		r.Message += ", and still: " + goal.Message
	}
	var shown []byte
	for _, t := range g.Texts {
		shown = strconv.AppendQuote(shown, t.Name)
	}
	return g.again(r, string(shown), 0, "The last time changed nothing, and still: "+goal.Message)
}
