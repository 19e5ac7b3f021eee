package main

import (
	"bufio"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// panel has something for each command to work on, and counts the events that reach it.
const panel = `<section aria-label=Panel>
<input id=query aria-label=Query> <select id=order aria-label=Order><option>Date<option>Kind</select>
<button id=go data-testid=go onclick="gone.textContent++">Go</button> <output id=gone>0</output> <input id=paper type=file aria-label=Paper>
<table><tr><td><input type=checkbox aria-label="Keep alpha"><td><a href="#alpha" class=entry>alpha.md</a>
<tr><td><input type=checkbox aria-label="Keep beta"><td><a href="#beta" class=entry>beta.md</a></table>
<p><span role=button tabindex=0 draggable=true>Parcel</span> <span role=button tabindex=0 ondragover="return false">Bin</span></p>
<div id=shelf style="height: 60px; overflow: auto"><a href="#first">first shelf</a><div style="height: 2000px"></div><a href="#last">last shelf</a></div>
</section><script>
seen = {};
for (const type of "click dblclick input change keydown keyup mousemove mousedown mouseup wheel drop focusin".split(" ")) {
  addEventListener(type, () => seen[type] = (seen[type] ?? 0) + 1, { capture: true, passive: true });
}
</script>`

// servePage makes /table/ROWS, /document and /frames, with the panel above them if the query is ?panel.
func servePage(response http.ResponseWriter, r *http.Request) {
	response.Header().Set("Content-Type", "text/html; charset=utf-8")
	w := bufio.NewWriter(response)
	defer func() { _ = w.Flush() }()
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	write(`<!doctype html><title>Bench</title><script>done = 0</script>`)
	if r.URL.RawQuery == "panel" {
		write("%s", panel)
	}

	switch rows, isTable := strings.CutPrefix(r.URL.Path, "/table/"); {
	case isTable:
		write(`<input id=filter aria-label=Filter onkeydown="done++"> <select aria-label=Sort><option>Name<option>Size</select>
<button onclick="done++; note.textContent = 'Refreshed ' + (window.times = (window.times ?? 0) + 1)">Refresh</button>
<p id=note role=status>Ready</p><table><tr><th>Pick<th>Name<th>Size<th>Action`)
		count, _ := strconv.Atoi(rows)
		for i := range count {
			write(`<tr><td><input type=checkbox aria-label="Select %[1]d"><td><a href="#%[1]d">file-%[1]d.txt</a><td>%[2]d KB<td><button onclick="done++">Delete</button>`, i, i*7)
		}
	case r.URL.Path == "/document":
		for i := range 400 {
			write(`<h2>Section %[1]d</h2><p>%[2]s <a href="#%[1]d">note %[1]d</a>, <em>stressed</em> and <code>code()</code>. %[2]s</p><ul><li>First point<li>Second point</ul>`,
				i, strings.Repeat("A sentence of a long manual goes here. ", 6))
		}
	case r.URL.Path == "/frames":
		for i := range 12 {
			host := r.Host
			if i%2 == 1 { // another site, so another process
				host = strings.Replace(host, "127.0.0.1", "localhost", 1)
			}
			write(`<iframe src="//%s/table/10" onload="done++"></iframe>`, host)
		}
	}
}
