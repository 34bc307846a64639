package shop

import (
	"encoding/json"
	"fmt"
)

type product struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Category string `json:"category"`
	About    string `json:"about"`
	Cents    int    `json:"cents"`
	Icon     string `json:"icon"`
	Hue      int    `json:"hue"`
}

// readCatalogue offers every kind of thing in every colour, mixed so that neighbours differ in both.
func readCatalogue(text string) ([]product, error) {
	var catalogue struct{ Colours, Kinds []product }
	if err := json.Unmarshal([]byte(text), &catalogue); err != nil {
		return nil, fmt.Errorf("catalogue.json: %w", err)
	}
	var products []product
	for round := range catalogue.Colours {
		for n, p := range catalogue.Kinds {
			colour := catalogue.Colours[(round+n)%len(catalogue.Colours)]
			p.ID, p.Name, p.Hue, p.Cents = len(products)+1, colour.Name+" "+p.Name, colour.Hue, p.Cents+100*round
			products = append(products, p)
		}
	}
	return products, nil
}
