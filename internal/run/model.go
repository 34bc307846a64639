package run

import (
	"cmp"

	"tapfarm/internal/base/fault"
	"tapfarm/internal/base/textfile"
	"tapfarm/internal/project"
	"tapfarm/internal/results/result"
	"tapfarm/planner"
	"tapfarm/planner/model"
)

const maxRules = 64 << 10

// modelRung is the model as the planner asks it, or nil when no model is configured or allowed.
func (s *stepRunner) modelRung() (planner.Model, error) {
	if s.res.request.Locked || s.res.request.Exploring != nil {
		return nil, nil
	}
	client, err := s.res.models.Client(s.test.Use)
	if client == nil {
		return nil, err
	}
	rules, err := agentRules(s.res.project)
	limits := s.test.Use.Planner
	return model.Rung{
		Client: client, Context: s.test.Context, Rules: rules,
		MaxActions: cmp.Or(limits.MaxSubActions, limits.MaxActions, limits.MaxPlanningTurns),
		Spent: func(used model.Completion) {
			s.record.Model.Add(result.Usage{Calls: 1, InputTokens: used.InputTokens, OutputTokens: used.OutputTokens})
		},
	}, err
}

func agentRules(p *project.Project) (string, error) {
	path, err := p.Path(p.Config.Workspace.AgentRules)
	if path == "" || err != nil {
		return "", err
	}
	rules, err := textfile.Read(path, maxRules)
	if err != nil {
		return "", fault.Refused("workspace.agentRules: %w", err)
	}
	return string(rules), nil
}
