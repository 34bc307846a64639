package wire

import (
	"math"
	"testing"

	"tapfarm/internal/testkit/simphone/handset"
)

func node(id, focused string, children ...*Element) *Element {
	return &Element{Tag: "a.View", View: &handset.View{}, Attributes: [][2]string{{"id", id}, {"focused", focused}}, Children: children}
}

func TestXPath(t *testing.T) {
	tree := node("host", "true", node("label", "false"), node("field", "true"))
	found, err := tree.Select(`//a.View[@focused='true']//*[@focused='true']`)
	if err != nil || len(found) != 1 || found[0].Get("id") != "field" {
		t.Errorf("got %v, %v", found, err)
	}
	if _, err := tree.Select(`//*[`); err == nil {
		t.Error("a broken query is taken")
	}
}

func TestAReadCostsByItsNodesAndAttributes(t *testing.T) {
	cost := Cost{Nodes: 2, Attributes: 4, Weights: map[string]float64{"focused": 3}}
	ordinary := node("", "", node("", ""))
	for name, c := range map[string]struct {
		tree    *Element
		leftOut string
		want    float64
	}{
		"ordinary":               {ordinary, "", 1},
		"twice the size":         {node("", "", ordinary, node("", "")), "", 1.8},
		"less a cheap attribute": {ordinary, "id", 0.9},
		"less a costly one":      {ordinary, "focused", 0.7},
	} {
		if got := requestShare + cost.of(c.tree, func(name string) bool { return name != c.leftOut }); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: %v reads, want %v", name, got, c.want)
		}
	}
}
