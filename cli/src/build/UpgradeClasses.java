import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Rewrites the classes of a jar in the format of Java 8, with the same code. An ahead-of-time cache takes no class in the format of Java 5,
 * which picocli has, and loading those from the jar would hold up every job.
 */
final class UpgradeClasses {
    private UpgradeClasses() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()});
                FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            ClassFile files = ClassFile.of(
                    ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                    ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
            ClassTransform newVersion = (builder, element) -> builder.with(
                    element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
            // Copying each instruction makes the stack maps that the newer format needs.
            ClassTransform upgrade =
                    newVersion.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
            for (Path entry : entries.filter(UpgradeClasses::isClass).toList()) {
                Files.write(entry, files.transformClass(files.parse(entry), upgrade));
            }
        }
    }

    private static boolean isClass(Path entry) {
        return entry.toString().endsWith(".class") && !entry.endsWith("module-info.class");
    }
}
