package wire

import (
	"context"
	"strings"

	"github.com/antchfx/xmlquery"
)

// byXPath searches as both servers do: in a snapshot of every view, with the attributes that the query names.
func (s Elements) byXPath(ctx context.Context, tree *Element, query string) ([]*Element, error) {
	named := func(attribute string) bool {
		return strings.Contains(query, "@"+attribute) || strings.Contains(query, "@*")
	}
	if err := s.Server.spend(ctx, s.Cost.of(tree, named)); err != nil {
		return nil, err
	}
	return tree.Select(query)
}

// Select lists the elements that an XPath query matches, in document order.
func (e *Element) Select(query string) ([]*Element, error) {
	document, elements := &xmlquery.Node{Type: xmlquery.DocumentNode}, map[*xmlquery.Node]*Element{}
	var add func(*xmlquery.Node, *Element)
	add = func(parent *xmlquery.Node, e *Element) {
		node := &xmlquery.Node{Type: xmlquery.ElementNode, Data: e.Tag}
		for _, attribute := range e.Attributes {
			xmlquery.AddAttr(node, attribute[0], attribute[1])
		}
		xmlquery.AddChild(parent, node)
		elements[node] = e
		for _, child := range e.Children {
			add(node, child)
		}
	}
	add(document, e)
	nodes, err := xmlquery.QueryAll(document, query)
	if err != nil {
		return nil, Invalid("invalid selector", err.Error())
	}
	matched := map[*Element]bool{}
	for _, node := range nodes {
		matched[elements[node]] = true
	}
	return e.Find(func(e *Element) bool { return matched[e] }), nil
}
