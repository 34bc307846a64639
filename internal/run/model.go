package run

import (
	"cmp"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/model"
)

const maxRules = 64 << 10

// modelRung is the script's last rung, or nil when no model is configured or allowed.
func (s *script) modelRung() (planner.Model, error) {
	if s.request.Locked || s.request.Exploring != nil {
		return nil, nil
	}
	client, err := s.models.Client(s.source.Use)
	if client == nil {
		return nil, err
	}
	rules, err := s.agentRules()
	limits := s.source.Use.Planner
	return model.Rung{
		Client: client, Context: s.source.Context, Rules: rules,
		MaxActions: cmp.Or(limits.MaxSubActions, limits.MaxActions, limits.MaxPlanningTurns),
		Spent: func(used model.Completion) {
			s.record.Model.Add(result.Usage{Calls: 1, InputTokens: used.InputTokens, OutputTokens: used.OutputTokens})
		},
	}, err
}

func (r *Run) agentRules() (string, error) {
	path, err := r.Project.Path(r.Project.Config.Workspace.AgentRules)
	if path == "" || err != nil {
		return "", err
	}
	rules, err := textfile.Read(path, maxRules)
	if err != nil {
		return "", fault.Refused("workspace.agentRules: %w", err)
	}
	return string(rules), nil
}
