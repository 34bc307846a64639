package android

import (
	"cmp"

	"tapfarm/internal/testkit/simphone/handset"
	"tapfarm/internal/testkit/simphone/wire"
)

// window is a root view, and the package that it belongs to.
type window struct {
	app  string
	root *handset.View
}

// activeWindow is the one that takes input. Those behind a modal window are never listed.
func (d *Device) activeWindow(scene *handset.Scene) window {
	if w := d.interruption(scene.Size, scene.Keyboard != nil); w != nil {
		return *w
	}
	switch {
	case scene.Blank:
		return window{scene.App, &handset.View{Kind: "window"}}
	case scene.Prompt != nil:
		return window{promptApp, scene.Prompt}
	case scene.Modal != nil:
		return window{scene.App, scene.Modal}
	}
	return window{cmp.Or(scene.App, launcherApp), layout("", scene.Size, layout("android:id/content", scene.Size, scene.Content))}
}

// windows lists all of them, the top one first. The server skips one that has no root.
func (d *Device) windows(scene *handset.Scene) []window {
	all := []window{navigationBar(scene.Size), statusBar(scene.Size)}
	p := d.profile()
	if p.windows != nil {
		all = append(all, p.windows(scene.Size)...)
	}
	if scene.Keyboard != nil && scene.Prompt == nil && d.interruption(scene.Size, true) == nil {
		all = append(all, keyboardWindow(p.keyboard, scene.Keyboard))
		if p.cursorHandle {
			all = append(all, cursorHandle(scene)...)
		}
	}
	numbered := int64(firstSystemID)
	for _, w := range all {
		for view := range w.root.All() {
			view.ID, numbered = numbered, numbered+1
		}
	}
	if !scene.Rootless {
		all = append(all, d.activeWindow(scene))
	}
	return all
}

// hierarchy is the tree that the server's settings ask for.
func (d *Device) hierarchy(scene *handset.Scene, settings wire.Object) *wire.Element {
	root := &wire.Element{Tag: "hierarchy"}
	root.Set("index", 0)
	root.Set("class", "hierarchy")
	root.Set("rotation", pick(scene.Size.W > scene.Size.H, 1, 0))
	root.Set("width", pixels(scene.Size.W))
	root.Set("height", pixels(scene.Size.H))
	windows := []window{d.activeWindow(scene)}
	if settings["enableMultiWindows"] == true {
		windows = d.windows(scene)
	}
	for i, w := range windows {
		tree := element(w.root, w.app, i, false)
		if w.app == scene.App {
			restyle(tree, d.Faults().Toolkit)
		}
		if settings["ignoreUnimportantViews"] == true {
			tree.Children = important(tree.Children)
		}
		root.Children = append(root.Children, tree)
	}
	if scene.Toast != "" && settings["enableNotificationListener"] == true {
		// The server makes this node up from a notification, and gives it this package whatever the app.
		toast := &wire.Element{Tag: "android.widget.Toast"}
		toast.Set("index", len(root.Children))
		toast.Set("package", "com.android.settings")
		toast.Set("class", toast.Tag)
		toast.Set("text", scene.Toast)
		toast.Set("displayed", true)
		root.Children = append(root.Children, toast)
	}
	return root
}

// important puts the children of a plain container in its place.
func important(elements []*wire.Element) (kept []*wire.Element) {
	for _, e := range elements {
		if e.Children = important(e.Children); e.Get("a11y-important") == "true" {
			kept = append(kept, e)
		} else {
			kept = append(kept, e.Children...)
		}
	}
	return kept
}
