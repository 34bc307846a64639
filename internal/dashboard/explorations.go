package dashboard

func listExplorations(c call) (any, error) { return c.Explorations() }

func getExploration(c call) (any, error) { return c.Exploration(c.PathValue("id")) }

func getExplorationFile(c call) (any, error) {
	found, err := c.Exploration(c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return c.evidence(found.Dir, c.PathValue("path"))
}
