package store

import (
	"cmp"
	"slices"

	"tapfarm/planner/internal/store/memory"
)

// Entity is a screen that memory knows.
type Entity struct {
	Scope  string `json:"scope"`
	Screen string `json:"screen"`
	Flows  []Flow `json:"flows"`
}

// Flow is a way from a screen to another: a control, or a goal that a model found a procedure for.
type Flow struct {
	Kind  string  `json:"kind"`
	Via   string  `json:"via"`
	To    string  `json:"to"`
	Trust float64 `json:"trust"`
}

// Entities lists the screens of each product, and how one leads to another.
func (s Store) Entities() []Entity {
	entities := []Entity{}
	if s.Memory == "" {
		return entities
	}
	index := map[[2]string]int{}
	at := func(scope, screen string) int {
		key := [2]string{scope, screen}
		if _, known := index[key]; !known {
			index[key], entities = len(entities), append(entities, Entity{scope, screen, []Flow{}})
		}
		return index[key]
	}
	records, _ := Remembered(s).Load(Remembered(s).Scopes()...) // Memos reports what cannot be read
	slices.SortStableFunc(records, func(a, b memory.Record) int { return cmp.Compare(a.Via, b.Via) })
	for _, r := range records {
		if r.Kind == memory.Procedure && r.Plan != nil {
			r.To = r.Plan.Ends
		} else if r.Kind != memory.Route {
			continue
		}
		at(r.Scope, r.To)
		from := at(r.Scope, r.From)
		entities[from].Flows = append(entities[from].Flows, Flow{string(r.Kind), r.Via, r.To, r.Trust})
	}
	slices.SortFunc(entities, func(a, b Entity) int { return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Screen, b.Screen)) })
	return entities
}
