// Java truth: asks javac where each call and `new` goes.
// usage: java TruthJava.java ROOT CLASSPATH      (prints the facts that compilers.py describes)

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.*;

public class TruthJava extends TreePathScanner<Void, String> {
    static final PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8)));
    static final Map<Element, String> keys = new HashMap<>();
    static Trees trees;
    static Elements elements;

    final CompilationUnitTree unit;
    final String file, text;

    TruthJava(CompilationUnitTree unit, String file) throws IOException {
        this.unit = unit;
        this.file = file;
        this.text = unit.getSourceFile().getCharContent(true).toString();
    }

    static void emit(Object... fields) {
        out.println(Arrays.stream(fields).map(String::valueOf).collect(Collectors.joining("\t")));
    }

    static String key(Element element) {
        return keys.computeIfAbsent(element, unseen -> "#" + keys.size());
    }

    static Set<TypeElement> ancestors(TypeElement type, Set<TypeElement> found) {
        Stream.concat(Stream.of(type.getSuperclass()), type.getInterfaces().stream()).forEach(parent -> {
            if (parent instanceof DeclaredType declared && declared.asElement() instanceof TypeElement base && found.add(base))
                ancestors(base, found);
        });
        return found;
    }

    int start(Tree tree) { return (int) trees.getSourcePositions().getStartPosition(unit, tree); }

    int end(Tree tree) { return (int) trees.getSourcePositions().getEndPosition(unit, tree); }

    long line(int position) { return unit.getLineMap().getLineNumber(position); }

    boolean isGenerated(Tree tree) { return end(tree) < 0; }

    Element elementOf(Tree child) { return trees.getElement(new TreePath(getCurrentPath(), child)); }

    /** The tree API has no position for a name: it is the first such word after the modifiers and the result type. */
    String define(Element element, Name name, String kind, String scope, Tree tree, Tree before) {
        Matcher word = Pattern.compile("(?<![\\w$])" + Pattern.quote(name.toString()) + "(?![\\w$])").matcher(text);
        int at = word.find(Math.max(start(tree), end(before))) ? word.start() : start(tree);
        emit("def", key(element), file, line(at), name, kind, scope, line(start(tree)), line(end(tree) - 1));
        return key(element);
    }

    @Override
    public Void visitClass(ClassTree tree, String scope) {
        if (!(trees.getElement(getCurrentPath()) instanceof TypeElement type)) return super.visitClass(tree, scope);
        Set<TypeElement> bases = ancestors(type, new LinkedHashSet<>());
        List<ExecutableElement> members = ElementFilter.methodsIn(elements.getAllMembers(type));
        for (TypeElement base : bases) {
            emit("overrides", key(type), key(base));
            for (ExecutableElement inherited : ElementFilter.methodsIn(base.getEnclosedElements()))
                for (ExecutableElement member : members)
                    if (elements.overrides(member, inherited, type)) emit("overrides", key(member), key(inherited));
        }
        boolean anonymous = tree.getSimpleName().length() == 0;
        return super.visitClass(tree, anonymous ? scope : define(type, tree.getSimpleName(), "class", scope, tree, tree.getModifiers()));
    }

    @Override
    public Void visitMethod(MethodTree tree, String scope) {
        Element method = trees.getElement(getCurrentPath());
        if (method == null || isGenerated(tree)) return null;
        if (method.getKind() == ElementKind.CONSTRUCTOR)
            return super.visitMethod(tree, define(method, method.getEnclosingElement().getSimpleName(), "constructor", scope, tree, tree.getModifiers()));
        String kind = tree.getBody() == null ? "signature" : "method";
        return super.visitMethod(tree, define(method, tree.getName(), kind, scope, tree, tree.getReturnType()));
    }

    /** An argument of unknown type fits every overload, so javac's choice among several is then no evidence. */
    boolean isGuess(MethodInvocationTree call, ExecutableElement chosen) {
        return call.getArguments().stream()
                .map(argument -> trees.getTypeMirror(new TreePath(getCurrentPath(), argument)))
                .anyMatch(type -> type == null || type.getKind() == TypeKind.ERROR)
            && ElementFilter.methodsIn(elements.getAllMembers((TypeElement) chosen.getEnclosingElement())).stream()
                .anyMatch(other -> other != chosen && other.getSimpleName().equals(chosen.getSimpleName()));
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, String scope) {
        ExpressionTree select = tree.getMethodSelect();
        Name name = select instanceof MemberSelectTree member ? member.getIdentifier() : ((IdentifierTree) select).getName();
        if (!(elementOf(select) instanceof ExecutableElement callee) || isGuess(tree, callee)) emit("unresolved", scope, name);
        else {
            Element target = callee.getKind() == ElementKind.CONSTRUCTOR ? callee.getEnclosingElement() : callee;
            if (isGenerated(tree)) emit("unjudged", scope, key(target), "generated");
            else emit("call", scope, key(target), line(end(select) - 1));
        }
        return super.visitMethodInvocation(tree, scope);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, String scope) {
        Element type = elementOf(tree.getIdentifier());
        if (type == null || type.asType().getKind() == TypeKind.ERROR)
            emit("unresolved", scope, tree.getIdentifier().toString().replaceAll("(?s)<.*", "").replaceAll(".*\\.", ""));
        else if (type.getKind() == ElementKind.ENUM) emit("unjudged", scope, key(type), "enum-constant");
        else if (type.getKind().isInterface()) emit("unjudged", scope, key(type), "anonymous-class");
        else emit("call", scope, key(type), line(start(tree.getIdentifier())));
        return super.visitNewClass(tree, scope);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, String scope) {
        if (trees.getElement(getCurrentPath()) instanceof ExecutableElement callee)
            emit("unjudged", scope, key(callee.getKind() == ElementKind.CONSTRUCTOR ? callee.getEnclosingElement() : callee), "reference");
        else emit("unresolved", scope, tree.getName());
        return super.visitMemberReference(tree, scope);
    }

    @Override
    public Void visitAnnotation(AnnotationTree tree, String scope) {
        Element type = elementOf(tree.getAnnotationType());
        if (type != null) emit("unjudged", scope, key(type), "annotation");
        return null;
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        List<Path> sources;
        try (Stream<Path> paths = Files.walk(root)) {
            sources = paths.filter(path -> path.toString().endsWith(".java") && !path.endsWith("module-info.java")).sorted().toList();
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<String> options = List.of("-proc:none", "-classpath", arguments[1], "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW");
        JavacTask task = (JavacTask) compiler.getTask(null, files, null, options, null, files.getJavaFileObjectsFromPaths(sources));
        trees = Trees.instance(task);
        elements = task.getElements();
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();

        emit("oracle", "javac " + System.getProperty("java.version"));
        for (CompilationUnitTree unit : units) {
            String file = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace(File.separatorChar, '/');
            emit("def", file, file, 0, "<module>", "module", "", 0, 0);
            new TruthJava(unit, file).scan(unit, file);
        }
        out.flush();
    }
}
