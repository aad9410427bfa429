// Go truth: asks go/types where each call goes, as built for linux/amd64 without cgo.
// usage: go run truth_go.go ROOT DEPENDENCIES      (prints the facts that compilers.py describes)
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var (
	root, dependencies, module string

	out      = bufio.NewWriter(os.Stdout)
	fset     = token.NewFileSet()
	parsed   = map[string]*ast.File{}
	active   = map[*ast.File]bool{}
	packages = map[string]*types.Package{}
	checkers = map[string]*types.Checker{}
	info     = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}

	named      []*types.Named                      // the project's types
	interfaces = map[*types.Interface]bool{}       // those that it declares or calls
	held       = map[types.Object][]types.Object{} // a variable or field, and the functions assigned to it
	indirect   []indirectCall
)

type indirectCall struct {
	caller   string
	variable types.Object
}

func emit(fields ...any) {
	fmt.Fprintf(out, strings.Repeat("%v\t", len(fields)-1)+"%v\n", fields...)
}

func line(pos token.Pos) int { return fset.PositionFor(pos, false).Line }

func key(object types.Object) string { return fmt.Sprint(object.Pos()) }

func parse(folder string, names ...string) (files []*ast.File) {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if parsed[path] == nil {
			parsed[path], _ = parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
		}
		files = append(files, parsed[path])
	}
	return files
}

func folderOf(path string) (folder string, own bool) {
	if path == module || strings.HasPrefix(path, module+"/") {
		return filepath.Join(root, path[len(module):]), true
	}
	library := filepath.Join(build.Default.GOROOT, "src")
	unversioned := regexp.MustCompile(`/v\d+(/|$)`).ReplaceAllString(path, "$1")
	for _, folder := range []string{library + "/" + path, library + "/vendor/" + path, dependencies + "/" + path, dependencies + "/" + unversioned} {
		if _, err := os.Stat(folder); err == nil {
			return folder, false
		}
	}
	return "", false
}

type sourceImporter struct{}

func (sourceImporter) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if packages[path] == nil {
		folder, own := folderOf(path)
		listed, err := build.ImportDir(folder, 0)
		if err != nil {
			return nil, err
		}
		start(path, listed.Name, own)
		check(path, parse(folder, listed.GoFiles...))
	}
	return packages[path], nil
}

func start(path, name string, own bool) {
	config := &types.Config{Importer: sourceImporter{}, IgnoreFuncBodies: !own, Error: func(error) {}}
	packages[path] = types.NewPackage(path, name)
	checkers[path] = types.NewChecker(config, fset, packages[path], info)
}

func check(path string, files []*ast.File) {
	for _, file := range files {
		active[file] = true
	}
	_ = checkers[path].Files(files) // what an error leaves without an object is reported as unresolved
}

// Tests join their packages only after every package is checked, since their imports may form cycles.
func checkAll(folders []string) {
	for phase := range 3 {
		for _, folder := range folders {
			path := module + filepath.ToSlash(folder[len(root):])
			listed, err := build.ImportDir(folder, 0)
			switch {
			case err != nil:
			case phase == 0:
				_, _ = sourceImporter{}.Import(path)
			case phase == 1:
				check(path, parse(folder, listed.TestGoFiles...))
			default:
				start(path+"_test", listed.Name+"_test", true)
				check(path+"_test", parse(folder, listed.XTestGoFiles...))
			}
		}
	}
}

// The name that an expression ends in, without parentheses, stars and type arguments.
func nameOf(expression ast.Expr) *ast.Ident {
	switch e := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return nameOf(e.X)
	case *ast.IndexExpr:
		return nameOf(e.X)
	case *ast.IndexListExpr:
		return nameOf(e.X)
	}
	return nil
}

func hold(target, value ast.Expr) {
	if function, ok := info.Uses[nameOf(value)].(*types.Func); ok && nameOf(target) != nil {
		variable := info.ObjectOf(nameOf(target))
		held[variable] = append(held[variable], function)
	}
}

type walker struct {
	file, scope string
	active      bool
	called      map[*ast.Ident]bool
}

func (w walker) define(name *ast.Ident, kind string, node ast.Node) walker {
	emit("def", name.Pos(), w.file, line(name.Pos()), name.Name, kind, w.scope, line(node.Pos()), line(node.End()))
	if !w.active {
		emit("inactive", name.Pos())
	}
	w.scope = fmt.Sprint(name.Pos())
	return w
}

func (w walker) call(name *ast.Ident) {
	w.called[name] = true
	switch object := info.ObjectOf(name).(type) {
	case nil:
		emit("unresolved", w.scope, name.Name)
	case *types.Func:
		emit("call", w.scope, key(object), line(name.Pos()))
		if receiver := object.Signature().Recv(); receiver != nil {
			if declaring, ok := receiver.Type().Underlying().(*types.Interface); ok {
				interfaces[declaring] = true
			}
		}
	case *types.TypeName:
		emit("unjudged", w.scope, key(object), "conversion")
	case *types.Var:
		indirect = append(indirect, indirectCall{w.scope, object})
	}
}

func (w walker) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv != nil {
			return w.define(n.Name, "method", n)
		}
		return w.define(n.Name, "function", n)
	case *ast.TypeSpec:
		if object := info.Defs[n.Name]; object != nil {
			if declared, ok := object.Type().(*types.Named); ok {
				named = append(named, declared)
			}
		}
		return w.define(n.Name, "class", n)
	case *ast.InterfaceType:
		for _, method := range n.Methods.List {
			for _, name := range method.Names {
				w.define(name, "signature", method)
			}
		}
	case *ast.CallExpr:
		if name := nameOf(n.Fun); name != nil {
			w.call(name)
		}
	case *ast.CompositeLit:
		literal := n.Type
		switch container := literal.(type) { // the elements' type may be left out
		case *ast.ArrayType:
			literal = container.Elt
		case *ast.MapType:
			literal = container.Value
		}
		if name := nameOf(literal); info.Uses[name] != nil {
			emit("unjudged", w.scope, key(info.Uses[name]), "literal")
		} else if name != nil {
			emit("unresolved", w.scope, name.Name)
		}
	case *ast.Ident:
		if function, ok := info.Uses[n].(*types.Func); ok && !w.called[n] {
			emit("unjudged", w.scope, key(function), "reference")
		}
	case *ast.KeyValueExpr:
		hold(n.Key, n.Value)
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			hold(n.Lhs[i], value)
		}
	case *ast.ValueSpec:
		for i, value := range n.Values {
			hold(n.Names[i], value)
		}
	}
	return w
}

func emitOverrides() {
	for _, declared := range named {
		if wanted, ok := declared.Underlying().(*types.Interface); ok {
			interfaces[wanted] = true
		}
	}
	for _, declared := range named {
		var receiver types.Type = declared
		if !types.IsInterface(declared) {
			receiver = types.NewPointer(declared)
		}
		// go/types lets a type with a field of unknown type implement anything, so the names are checked too.
		methods := types.NewMethodSet(receiver)
		for wanted := range interfaces {
			bases := slices.Collect(wanted.Methods())
			lacks := func(base *types.Func) bool { return methods.Lookup(base.Pkg(), base.Name()) == nil }
			if slices.ContainsFunc(bases, lacks) || !types.Implements(receiver, wanted) {
				continue
			}
			for _, base := range bases {
				if own := methods.Lookup(base.Pkg(), base.Name()).Obj(); own.Pos() != base.Pos() {
					emit("overrides", key(own), key(base))
				}
			}
		}
	}
}

func main() {
	defer out.Flush()
	root, dependencies = os.Args[1], os.Args[2]
	build.Default.GOOS, build.Default.GOARCH, build.Default.CgoEnabled = "linux", "amd64", false
	manifest, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		panic(err)
	}
	module = string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])

	var folders, sources []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			folders = append(folders, path)
		} else if strings.HasSuffix(path, ".go") {
			sources = append(sources, filepath.ToSlash(path[len(root)+1:]))
		}
		return nil
	})
	checkAll(folders)

	emit("oracle", "go/types of "+runtime.Version())
	for i, file := range parse(root, sources...) {
		emit("def", sources[i], sources[i], 0, "<module>", "module", "", 0, 0)
		ast.Walk(walker{sources[i], sources[i], active[file], map[*ast.Ident]bool{}}, file)
	}
	for _, call := range indirect {
		for _, function := range held[call.variable] {
			emit("unjudged", call.caller, key(function), "indirect")
		}
	}
	emitOverrides()
}
