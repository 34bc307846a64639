package run

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"tapfarm/internal/project"
	"tapfarm/internal/step"
	"tapfarm/planner"
	"tapfarm/planner/screen"
)

// StoreOf says where a project keeps its heals, cache and memory.
func StoreOf(p *project.Project) (planner.Store, error) {
	cache, memory := p.Config.Services.Cache, p.Config.Services.Memory
	store := planner.Store{Root: p.Root, State: p.StateDir(), TTL: cache.TTL, MinTrust: memory.MinTrust}
	var cacheErr, memoryErr error
	store.Cache, cacheErr = p.Path(cmp.Or(cache.Dir, p.StateDir()))
	if memory.Enabled {
		store.Memory, memoryErr = p.Path(memory.Dir)
	}
	return store, errors.Join(cacheErr, memoryErr)
}

// startPlanning makes the planner for one attempt at the test.
func (s *stepRunner) startPlanning() (*planner.Planner, error) {
	store, err := StoreOf(s.res.project)
	if err != nil {
		return nil, err
	}
	model, err := s.modelRung()
	if err != nil {
		return nil, err
	}
	test, target := s.test, s.app.task.Target
	options := planner.Options{
		Store: store, Run: s.res.report.id, TestID: test.ID, File: test.File, Lock: s.res.formerLocks[LockOf(s.res.project, test)],
		Product: cmp.Or(target.Product, target.Name, "default"), Target: target.Name,
		Platform: s.app.slot.Platform, Locale: test.Use.Mobile.Locale,
		MaySkip: slices.ContainsFunc(test.Steps, project.Step.MaySkip),
		Strict:  s.res.request.Strict, Locked: s.res.request.Locked, UpdateLock: s.res.request.UpdateLock,
		NoCache: s.res.request.NoCache || !test.Use.Cache, NoMemory: s.res.request.NoMemory,
		MadeUp: s.variables.madeUp.all, Model: model, MaxHints: s.res.project.Config.Services.Memory.MaxInjections,
	}
	options.OS, _, _ = strings.Cut(s.app.slot.Device.OSVersion, ".")
	if options.Platform == screen.Web {
		options.Locale = test.Use.Browser.Locale
	}
	if suite := s.app.task.Suite; suite != nil {
		options.Suite = cmp.Or(suite.ID, suite.Name)
	}
	return planner.New(options), nil
}

func (s *stepRunner) finishPlanning(passed bool) {
	learned, warnings := s.planner.Finish(passed)
	s.record.Warnings = append(s.record.Warnings, warnings...)
	if learned != nil {
		s.record.Learned = append(s.record.Learned, learned)
	}
}

// decider plans a step whose hooks and scripts have run, leaving text.
func (s *stepRunner) decider(step project.Step, text string) *planner.Step {
	input := planner.Input{
		Text: text, File: step.File, Line: step.Line, Vars: s.variables.lookup, Mask: s.res.secrets.Masker().Mask,
		NoHeal: step.NoHeal || step.Optional || s.test.Use.Healing.MaxAttempts == 0, Check: step.Check,
	}
	if twins := s.test.Twins(step); len(twins) > 1 {
		input.Twins = twins
	}
	for _, later := range s.following {
		if later.Optional || len(later.If) > 0 || later.Text == "" || len(later.Groups) > len(step.Groups) {
			break
		}
		input.Following = append(input.Following, later.Text)
	}
	if step.Capture != nil {
		capture := planner.Capture(*step.Capture)
		input.Capture = &capture
	}
	return s.planner.Begin(input)
}

// judge decides the `if` of a step, which is never stored, healed or shown to a model.
func (s *stepRunner) judge(text string) step.Decider {
	return planner.New(planner.Options{}).Begin(planner.Input{Text: text, Vars: s.variables.lookup, Mask: s.res.secrets.Masker().Mask})
}

// unstoredPlanner plans steps that belong to no test file, so that it reads and writes no lock, cache or memory.
func (s *stepRunner) unstoredPlanner() (*planner.Planner, error) {
	model, err := s.modelRung()
	return planner.New(planner.Options{Model: model}), err
}
