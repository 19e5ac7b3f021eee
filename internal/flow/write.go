package flow

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-attach/internal/command"
	"agent-attach/internal/fault"
	"agent-attach/refs"
	"agent-attach/render"
)

// draft is a workflow that is being written.
type draft struct {
	description string
	params      []param
	steps       []drafted
	secrets     *refs.Secrets
}

// drafted is an exact step, whose values may have placeholders.
type drafted struct {
	command string
	values  map[string][]template
	aim     aim
	ifFound bool
}

func overwriteOption() command.Param {
	return command.Param{Name: "overwrite", Type: command.Switch, Help: "replace the workflow file if there is one"}
}

// checkWritable finds out, before anything is done in the app, whether the result can be saved.
func checkWritable(c *command.Call, path string) error {
	info, err := os.Stat(path)
	switch {
	case strings.TrimSpace(path) == "":
		return fault.New(fault.Usage, "the file's name is empty")
	case err != nil:
		if err = command.WriteFile(path, nil); err == nil {
			_ = os.Remove(path) // at worst an empty file stays
		}
		return err
	case info.IsDir():
		return fault.New(fault.BadFile, "%s is a folder", path)
	case info.Size() > 0 && !c.Bool("overwrite"):
		return fault.New(fault.BadFile, "%s exists already", path).WithHint("name another file, or add --overwrite")
	}
	return nil
}

// save writes the workflow, with its name taken from the file's.
func (d *draft) save(path string, table command.Table) error {
	lines := []string{"version: " + formatVersion, "name: " + yamlText(template(stem(path)))}
	if d.description != "" {
		lines = append(lines, "description: "+yamlText(template(d.description)))
	}
	if len(d.params) > 0 {
		lines = append(lines, "params:")
	}
	for _, p := range d.params {
		if lines = append(lines, "  "+p.spelling+":"); p.secret {
			lines = append(lines, "    secret: true", "    env: "+yamlText(template(p.env)))
		} else {
			lines = append(lines, "    default: "+yamlText(template(p.fallback)))
		}
	}
	var current aim
	if len(d.steps) > 0 && !slices.ContainsFunc(d.steps, func(s drafted) bool { return s.aim != d.steps[0].aim }) && d.steps[0].aim != current {
		current = d.steps[0].aim
		lines = append(lines, current.line())
	}
	lines = append(lines, "instructions:")
	for _, s := range d.steps {
		if s.aim != current {
			current, lines = s.aim, append(lines, "  - "+s.aim.line())
		}
		for _, line := range s.lines(table) {
			lines = append(lines, "  "+line)
		}
	}
	return command.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"))
}

func (a aim) line() string {
	if a.url != "" {
		return "url: " + yamlText(template(a.url))
	}
	return "target: " + yamlText(template(a.target))
}

// lines write the step with its first argument after the command, and the rest as keys.
func (s drafted) lines(table command.Table) []string {
	entry := table.Find(s.command)
	lines := []string{"- " + s.command + ":"}
	for i, param := range slices.Concat(entry.Args, entry.OwnOptions()) {
		switch values := s.values[param.Name]; {
		case len(values) == 0:
		case len(values) > 1:
			lines = append(lines, "  "+param.Name+":")
			for _, value := range values {
				lines = append(lines, "    - "+yamlText(value))
			}
		case i == 0 && len(entry.Args) > 0:
			lines[0] += " " + yamlText(values[0])
		case param.Type == command.Switch && len(s.values) == 1:
			lines[0] += " {" + param.Name + ": " + values[0].String() + "}"
		case param.Type == command.Switch || param.Type == command.Count:
			lines = append(lines, "  "+param.Name+": "+values[0].String())
		default:
			lines = append(lines, "  "+param.Name+": "+yamlText(values[0]))
		}
	}
	if s.ifFound {
		lines = append(lines, "  if-found: true")
	}
	return lines
}

// yamlText writes text in the plainest way that every YAML reader takes for that text.
func yamlText(text template) string {
	typed := text.String()
	_, isTruth := command.Truth(typed)
	var forms []string
	if !strings.ContainsFunc(typed, func(r rune) bool { return !unicode.IsPrint(r) }) {
		if !isTruth && !strings.EqualFold(typed, "null") && unicode.IsLetter([]rune(typed)[0]) {
			forms = append(forms, typed)
		}
		if strings.ContainsAny(typed, `"\`) {
			forms = append(forms, "'"+strings.ReplaceAll(typed, "'", "''")+"'")
		}
	}
	for _, form := range forms {
		if root, err := parseYAML("", "key: "+form); err == nil && root.get("key").shape == scalar && root.get("key").text == text {
			return form
		}
	}
	// A brace written as an escape is no placeholder.
	return strings.NewReplacer("{{", `\x7b\x7b`, `\ufdd0`, "{{", `\ufdd1`, "}}", `\\`, `\\`).Replace(strconv.Quote(string(text)))
}

// hasCredential reports whether a text has what logs are masked for: a token by its name or its form.
func hasCredential(text string) bool {
	return render.NewRedactor(func(text string) string { return text }).Text(text) != text
}

// namesCredential reports whether a label or a question asks for one.
func namesCredential(label string) bool { return render.NewRedactor(nil).Names(label) }

// isSecret reports whether a text must stay out of the file.
func (d *draft) isSecret(text string) bool {
	return text != "" && (d.secrets.Scrub(text) != text || d.secrets.ScrubAll(text) == refs.Mask || hasCredential(text))
}

// declare adds a parameter, with a number after its name if that is taken, and returns
// its placeholder. One whose name or default is that of a credential becomes a secret.
func (d *draft) declare(p param) template {
	base := p.spelling
	if !p.secret && (d.isSecret(p.fallback) || namesCredential(base)) {
		p.secret, p.fallback = true, ""
	}
	for n := 2; findParam(d.params, p.spelling) != nil; n++ {
		p.spelling = base + "_" + strconv.Itoa(n)
	}
	if p.name = normal(p.spelling); p.secret && p.env == "" {
		// A field called "pwd" must not be filled with the working folder.
		if p.env = strings.ToUpper(p.spelling); slices.Contains(strings.Fields("HOME HOST LANG LOGNAME PATH PWD SHELL TERM USER USERNAME"), p.env) {
			p.env = "APP_" + p.env
		}
	}
	d.params = append(d.params, p)
	return placeholder(p.spelling)
}
