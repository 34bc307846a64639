package dashboard

import (
	"tapfarm/internal/base/fault"
	"tapfarm/internal/ops"
	"tapfarm/planner"
)

func listHeals(c call) (any, error) {
	heals, err := c.Heals()
	return append([]planner.Heal{}, heals...), err
}

func listPictures(c call) (any, error) { return c.Pictures() }

// settle accepts or rejects the heals or pictures that a request names.
func settle[T any](decide func(*ops.Workspace, ...string) ([]T, error)) endpoint {
	return withBody(func(c call, body struct{ IDs []string }) (any, error) {
		if len(body.IDs) == 0 { // which would mean all, also those that came after the page was drawn
			return nil, fault.Refused("nothing was named")
		}
		return decide(c.Workspace, body.IDs...)
	})
}

func withStore(answer func(store planner.Store, id string) (any, error)) endpoint {
	return func(c call) (any, error) {
		store, err := c.Store()
		if err != nil {
			return nil, err
		}
		return answer(store, c.PathValue("id"))
	}
}

var (
	listRejected = withStore(func(store planner.Store, _ string) (any, error) { return store.Rejected() })
	listMemory   = withStore(func(store planner.Store, _ string) (any, error) {
		memos, warnings := store.Memos()
		return map[string]any{"memos": memos, "warnings": append([]string{}, warnings...), "screens": store.Entities(), "minTrust": store.MinTrust}, nil
	})
	pruneMemory = withStore(func(store planner.Store, _ string) (any, error) { return store.Prune() })
	showMemo    = withStore(func(store planner.Store, id string) (any, error) { return store.ShowMemory(id) })
	forgetMemo  = withStore(func(store planner.Store, id string) (any, error) { return store.Forget(id) })
)
