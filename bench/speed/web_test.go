package speed

import (
	"io"
	"net/http"
	"testing"

	"tapfarm/internal/base/toolbox"
	"tapfarm/web"
)

func BenchmarkTodoMVC(b *testing.B) {
	app := toolbox.Bundle{Name: "bench-todomvc", Packages: []string{"todomvc@0.1.1", "playwright-core@1.64.1"}}
	must(b, app.Install(b.Context(), io.Discard))
	url := serve(b, http.FileServer(http.Dir(app.Path("todomvc", "examples")))) + "/vanillajs/"
	_, browser := web.Installed()
	dir, f := folder(b, "todomvc.yaml"), figures{}
	for b.Loop() {
		ours := measure(b, tapfarm(b, dir, "--url", url))
		theirs := measure(b, peer(b, app, "todomvc.mjs", browser, url))
		f.ratio("tapfarm/playwright", ours.wall, theirs.wall)
		f.add("tapfarm-s", ours.wall.Seconds())
	}
	f.report(b)
}
