package report

import "tapfarm/internal/results/result"

// Step prints a step that ran outside any test, with why it failed.
func (c *Console) Step(step result.Step) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.step(&step)
	if step.Error != "" {
		c.line(indent(indent(step.Error)))
	}
	for _, line := range tryLines(step.Suggestions) {
		c.line(indent(indent(line)))
	}
}

// Say prints text that may quote an app or a model, with nothing in it that a terminal would obey.
func (c *Console) Say(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.line(printable(text))
}

func tryLines(suggestions []string) (lines []string) {
	for _, step := range suggestions {
		lines = append(lines, "Try: "+oneLine(step))
	}
	return lines
}
