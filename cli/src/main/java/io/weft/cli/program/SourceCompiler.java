package io.weft.cli.program;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a program from its source file. As with {@code java Main.java}, the files that it uses are found too. */
public final class SourceCompiler {
    private SourceCompiler() {}

    /** Runs javac in this JVM, and returns its status. */
    public static int runJavac(List<String> arguments) {
        String[] words = arguments.toArray(new String[0]);
        for (int i = 1; i < words.length; i++) {
            if (ClassPath.OPTIONS.contains(words[i - 1])) {
                words[i] = ClassPath.expanded(words[i]);
            }
        }
        return ToolProvider.getSystemJavaCompiler().run(null, System.out, System.err, words);
    }

    /** Returns a program with its classes if it is a source file, and otherwise as it is. */
    public static Program prepare(Program program, Supplier<Path> folder) throws IOException {
        if (!program.words().getFirst().endsWith(".java")) {
            return program;
        }
        RankCommand command = new RankCommand(program, new HeapShare(1, 1));
        Path source = command.existing(program.words().getFirst());
        Path classes = folder.get();
        String main = compile(
                Path.of(program.origin()).relativize(source).startsWith("..")
                        ? source
                        : Path.of(program.origin()).relativize(source),
                ClassPath.withWeft(command.bindingFor(command.libraries()), command.libraries()),
                classes);
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> made = Files.walk(classes)) {
            for (Path file : made.filter(Files::isRegularFile).toList()) {
                files.put(classes.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return program.with(new Program.Compiled(main, files));
    }

    /** Compiles into a folder, and returns the name of the main class. */
    private static String compile(Path source, String classPath, Path classes) throws IOException {
        CompilationUnitTree unit = parse(source);
        String packageName =
                unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        Path file = source.toAbsolutePath().normalize();
        Files.createDirectories(classes);
        List<String> arguments = List.of(
                "-proc:none",
                "-g",
                "-Xlint:path",
                "-d",
                classes.toString(),
                "-cp",
                classPath,
                "-sourcepath",
                sourceRoot(file, packageName).toString(),
                source.isAbsolute()
                        ? source.toString()
                        : Path.of(".").resolve(source).toString());
        if (runJavac(arguments) != 0) {
            throw new LaunchException(LaunchException.COMPILATION, source + " does not compile");
        }
        return (packageName.isEmpty() ? "" : packageName + ".") + mainClass(unit, source);
    }

    /** Syntax errors are left for the compilation to report. */
    private static CompilationUnitTree parse(Path source) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(_ -> {}, null, null)) {
            JavacTask task = (JavacTask) compiler.getTask(
                    null, files, _ -> {}, List.of("-proc:none"), null, files.getJavaFileObjects(source));
            return task.parse().iterator().next();
        }
    }

    private static Path sourceRoot(Path file, String packageName) {
        Path folder = requireNonNull(file.getParent());
        Path packageFolders = Path.of(packageName.replace('.', File.separatorChar));
        if (packageName.isEmpty() || !folder.endsWith(packageFolders)) {
            return folder;
        }
        return folder.resolve("../".repeat(packageFolders.getNameCount())).normalize();
    }

    /** Takes the first class that declares a main method, or else the one named like the file, which may inherit it. */
    private static String mainClass(CompilationUnitTree unit, Path source) {
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && type.getMembers().stream().anyMatch(SourceCompiler::isMain)) {
                return type.getSimpleName().toString();
            }
        }
        String name = source.getFileName().toString().replaceFirst("\\.java$", "");
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && type.getSimpleName().contentEquals(name)
                    && type.getExtendsClause() != null) {
                return name;
            }
        }
        throw LaunchException.usage(source + " has no main method");
    }

    private static boolean isMain(Tree member) {
        return member instanceof MethodTree method && method.getName().contentEquals("main");
    }
}
