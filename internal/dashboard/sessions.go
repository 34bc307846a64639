package dashboard

import (
	"errors"

	"tapfarm/internal/ops"
	"tapfarm/planner/screen"
)

func listSessions(c call) (any, error) {
	sessions := []ops.SessionInfo{}
	for _, session := range c.service.Sessions() {
		sessions = append(sessions, session.Info())
	}
	return sessions, nil
}

func openSession(c call, w where) (any, error) {
	request := w.request()
	request.Record, request.EveryStep = false, false // a session keeps no evidence
	request.ResetApp, request.Reclaim = w.Reset, c.service.HandOver
	session, err := c.service.OpenSession(c.Context(), request)
	if _, unsupported := errors.AsType[*screen.UnsupportedError](err); unsupported && w.Reset {
		request.ResetApp = false // an iPhone cannot without the build; the page says that the data was kept
		session, err = c.service.OpenSession(c.Context(), request)
	}
	if err != nil {
		return nil, err
	}
	return session.Info(), nil
}

func inSession(answer func(call, *ops.Session) (any, error)) endpoint {
	return func(c call) (any, error) {
		session, err := c.service.Session(c.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return answer(c, session)
	}
}

func describeSession(_ call, session *ops.Session) (any, error) { return session.Info(), nil }

func closeSession(c call, session *ops.Session) (any, error) { return nil, session.Close(c.Context()) }

func undoStep(_ call, session *ops.Session) (any, error) { return session.Undo() }

func restartSession(c call, session *ops.Session) (any, error) {
	return nil, session.Restart(c.Context())
}

func tryStep(c call, session *ops.Session) (any, error) {
	body, err := bodyOf[struct{ Text string }](c.Request)
	if err != nil {
		return nil, err
	}
	return session.Try(c.Context(), body.Text, 0)
}

func saveSession(c call, session *ops.Session) (any, error) {
	body, err := bodyOf[struct{ Name string }](c.Request)
	if err != nil {
		return nil, err
	}
	return session.Save(body.Name, "", "")
}

func wordTest(c call, session *ops.Session) (any, error) { return session.Text(c.query("name")) }
