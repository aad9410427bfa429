// Prints the table of Java SE's public types that resolvers/graphy_resolvers/languages/java/platform.py reads and describes.
//
// java PlatformTypes.java | gzip -9n > platform.txt.gz

import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class PlatformTypes {
    public static void main(String[] arguments) throws Exception {
        var lines = new TreeSet<String>();
        for (Module module : ModuleLayer.boot().modules()) {
            for (String name : module.getName().startsWith("java.") ? module.getPackages() : Set.<String>of()) {
                for (Class<?> type : module.isExported(name) ? typesOf(module, name) : List.<Class<?>>of()) {
                    lines.add(line(type));
                }
            }
        }
        System.out.println("# The names and types of Java SE " + Runtime.version().feature() + ", read from OpenJDK by reflection.");
        lines.forEach(System.out::println);
    }

    static List<Class<?>> typesOf(Module module, String name) throws Exception {
        Path folder = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module.getName(), name.replace('.', '/'));
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                .filter(file -> file.endsWith(".class"))
                .<Class<?>>map(file -> Class.forName(module, name + "." + file.replaceFirst("\\.class$", "")))
                .filter(type -> type != null && isApi(type))
                .toList();
        }
    }

    static boolean isApi(Class<?> type) {
        Class<?> outer = type.getDeclaringClass();
        return isVisible(type.getModifiers()) && type.getModule().isExported(type.getPackageName()) && (outer == null || isApi(outer));
    }

    static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    static String line(Class<?> type) {
        var bases = new LinkedHashSet<String>();
        var members = new TreeSet<String>();
        if (type.isInterface()) {
            bases.add("java.lang.Object");
        }
        gather(type, bases, members, new HashSet<>());
        for (Constructor<?> each : type.getDeclaredConstructors()) {
            if (isVisible(each.getModifiers())) {
                members.add(function("new", type.getSimpleName(), each, "void"));
            }
        }
        for (Class<?> nested : type.getDeclaredClasses()) {
            if (isApi(nested)) {
                members.add("type " + nested.getSimpleName());
            }
        }
        String kind = type.isInterface() ? "interface" : type.isEnum() || Modifier.isFinal(type.getModifiers()) ? "final" : "class";
        String head = String.join(" ", kind, parameters(type), String.join(" ", bases)).strip();
        return Stream.concat(Stream.of(type.getCanonicalName(), head), members.stream()).collect(Collectors.joining("\t"));
    }

    // What a type inherits from a base that is not public counts as its own.
    static void gather(Class<?> type, Set<String> bases, Set<String> members, Set<String> seen) {
        for (Method each : type.getDeclaredMethods()) {
            int modifiers = each.getModifiers();
            if (isVisible(modifiers) && !each.isSynthetic() && seen.add(each.getName() + Arrays.toString(each.getParameterTypes()))) {
                String kind = Modifier.isStatic(modifiers) ? "static" : Modifier.isAbstract(modifiers) ? "abstract" : "method";
                members.add(function(kind, each.getName(), each, spelled(each.getGenericReturnType())));
            }
        }
        for (Field each : type.getDeclaredFields()) {
            if (isVisible(each.getModifiers())) {
                members.add("field " + each.getName() + " " + spelled(each.getGenericType()));
            }
        }
        for (Type base : Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces())).toList()) {
            Class<?> raw = (Class<?>) (base instanceof ParameterizedType applied ? applied.getRawType() : base);
            if (isApi(raw)) {
                bases.add(spelled(base));
            } else {
                gather(raw, bases, members, seen);
            }
        }
    }

    static String function(String kind, String name, Executable function, String result) {
        String taken = joined(function.getGenericParameterTypes(), " ");
        taken = function.isVarArgs() ? taken.replaceFirst("\\[]$", "...") : taken;
        return String.join(" ", kind, name, parameters(function), result, taken).strip();
    }

    static String parameters(GenericDeclaration owner) {
        return Stream.of(owner.getTypeParameters())
            .map(each -> each.getName() + (each.getBounds()[0] == Object.class ? "" : ":" + joined(each.getBounds(), "&")))
            .collect(Collectors.joining(";", "<", ">"));
    }

    static String joined(Type[] types, String separator) {
        return Stream.of(types).map(PlatformTypes::spelled).collect(Collectors.joining(separator));
    }

    // A wildcard is written as its bound, as the producer reads it.
    static String spelled(Type type) {
        return switch (type) {
            case Class<?> plain -> plain.getCanonicalName();
            case ParameterizedType applied -> spelled(applied.getRawType()) + (applied.getActualTypeArguments().length == 0 ? "" : "<" + joined(applied.getActualTypeArguments(), ",") + ">");
            case GenericArrayType array -> spelled(array.getGenericComponentType()) + "[]";
            case WildcardType any -> spelled(any.getLowerBounds().length > 0 ? any.getLowerBounds()[0] : any.getUpperBounds()[0]);
            default -> type.getTypeName();
        };
    }
}
