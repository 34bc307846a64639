package dashboard

import (
	"net/http"
	"path/filepath"

	"tapfarm/internal/base/localonly"
	"tapfarm/internal/base/mjpeg"
	"tapfarm/internal/ops"
)

// A call is a request, with the project as its files are now.
type call struct {
	*http.Request
	*ops.Workspace
	service *ops.Service
}

func (c call) query(name string) string { return c.URL.Query().Get(name) }

type endpoint func(call) (any, error)

// withBody makes an endpoint of a function that takes the request's JSON.
func withBody[T any](answer func(call, T) (any, error)) endpoint {
	return func(c call) (any, error) {
		body, err := bodyOf[T](c.Request)
		if err != nil {
			return nil, err
		}
		return answer(c, body)
	}
}

// Project is the pages of the project whose root is that folder. They are for loopback only.
// The routes under /api are the pages' own, and no promise to anyone else.
func Project(service *ops.Service, root string) http.Handler {
	mux := pages("project", filepath.Base(root))
	mount(mux, service, screenEndpoints())
	mount(mux, service, map[string]endpoint{
		"GET /api/runs":                      listRuns,
		"POST /api/runs":                     withBody(startRun),
		"GET /api/runs/{id}":                 getRun,
		"POST /api/runs/{id}/cancel":         cancelRun,
		"GET /api/runs/{id}/before":          getEarlier,
		"GET /api/runs/{id}/report":          getReport,
		"GET /api/runs/{id}/files/{path...}": getEvidence,
		"GET /api/runs/{id}/trees/{path...}": getTree,
		"GET /api/trends":                    getTrends,

		"GET /api/explorations":                      listExplorations,
		"GET /api/explorations/{id}":                 getExploration,
		"GET /api/explorations/{id}/files/{path...}": getExplorationFile,

		"POST /api/steps/fix":       fixStep,
		"GET /api/heals":            listHeals,
		"POST /api/heals/accept":    settle((*ops.Workspace).AcceptHeals),
		"POST /api/heals/reject":    settle((*ops.Workspace).RejectHeals),
		"GET /api/heals/rejected":   listRejected,
		"POST /api/heals/restore":   settle((*ops.Workspace).RestoreHeals),
		"GET /api/pictures":         listPictures,
		"POST /api/pictures/accept": settle((*ops.Workspace).AcceptPictures),
		"POST /api/pictures/reject": settle((*ops.Workspace).RejectPictures),
		"GET /api/memory":           listMemory,
		"POST /api/memory/prune":    pruneMemory,
		"GET /api/memory/{id}":      showMemo,
		"DELETE /api/memory/{id}":   forgetMemo,

		"GET /api/tests":       listTests,
		"GET /api/test":        readTest,
		"PUT /api/test":        withBody(writeTest),
		"POST /api/test/check": withBody(checkTest),
		"GET /api/targets":     listTargets,

		"GET /api/devices":                listDevices,
		"POST /api/devices/{id}/{change}": changeDevice,

		"GET /api/sessions":               listSessions,
		"POST /api/sessions":              withBody(openSession),
		"DELETE /api/sessions/{id}":       inSession(closeSession),
		"POST /api/sessions/{id}/restart": inSession(restartSession),
		"POST /api/sessions/{id}/save":    inSession(saveSession),
		"GET /api/sessions/{id}/video":    inSession(watchVideo(&mjpeg.Feeds{})),

		"GET /api/models":            listModels,
		"PUT /api/models/default":    withBody(setUpModel),
		"DELETE /api/models/default": forgetModel,
		"POST /api/models/try":       withBody(tryModel),
		"PUT /api/models/key":        withBody(setKey),
	})
	return localonly.Guard(secured(mux))
}

// Screen is what the Live screen asks of a session, for a farm's agent to serve to a phone's holder. It reaches no file.
func Screen(service *ops.Service) http.Handler {
	mux := http.NewServeMux()
	mount(mux, service, screenEndpoints())
	return mux
}

func screenEndpoints() map[string]endpoint {
	screens := &frames{}
	return map[string]endpoint{
		"GET /api/sessions/{id}":            inSession(describeSession),
		"POST /api/sessions/{id}/steps":     inSession(tryStep),
		"DELETE /api/sessions/{id}/steps":   inSession(undoStep),
		"GET /api/sessions/{id}/test":       inSession(wordTest),
		"POST /api/sessions/{id}/input":     inSession(sendInput),
		"POST /api/sessions/{id}/app":       inSession(installApp),
		"POST /api/sessions/{id}/reboot":    inSession(rebootPhone),
		"GET /api/sessions/{id}/log":        inSession(readLog),
		"GET /api/sessions/{id}/screenshot": inSession(takeScreenshot),
		"POST /api/sessions/{id}/frames":    inSession(screens.take),
		"GET /api/frames/{key}/screen.png":  screens.picture,
		"GET /api/frames/{key}/steps":       screens.suggest,
	}
}

func mount(mux *http.ServeMux, service *ops.Service, endpoints map[string]endpoint) {
	for pattern, answer := range endpoints {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			workspace, err := service.Workspace()
			if err != nil {
				reply(w, nil, nil, err)
				return
			}
			value, err := answer(call{r, workspace, service})
			reply(w, workspace.Secrets.Masker(), value, err)
		})
	}
}
