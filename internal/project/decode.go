package project

import "tapfarm/internal/project/internal/yamltree"

// DecodeYAML reads a settings file that is not a project's by the same rules, and with the same messages.
func DecodeYAML(file string, data []byte, into any) error {
	node, err := yamltree.Parse(file, data)
	if err != nil {
		return err
	}
	return yamltree.Decoder{}.Decode(node, "", into)
}
