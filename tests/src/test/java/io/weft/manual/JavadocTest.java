package io.weft.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build runs the rest of doclint. This is its check for missing comments, without that for missing tags. */
class JavadocTest {
    @Test
    void everyExportedMemberHasAComment(@TempDir Path folder) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<Path> sources = new ArrayList<>();
        for (String name : List.of("", "memory", "messaging", "mpi", "mpi/io", "mpi/window", "shmem")) {
            addSources(Command.ROOT.resolve("core/src/main/java/io/weft").resolve(name), sources);
        }
        addSources(Command.ROOT.resolve("junit/src/main/java/io/weft/junit"), sources);
        List<String> options =
                List.of("-proc:none", "-Xdoclint:missing/public", "-Xmaxwarns", "100000", "-d", folder.toString());
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            assertThat(compiler.getTask(null, files, found, options, null, files.getJavaFileObjectsFromPaths(sources))
                            .call())
                    .as(() -> found.getDiagnostics().toString())
                    .isTrue();
        }
        assertThat(found.getDiagnostics())
                .isNotEmpty()
                .filteredOn(each -> !each.getMessage(Locale.ROOT).matches("no @(param|return|throws).*"))
                .map(Diagnostic::toString)
                .isEmpty();
    }

    private static void addSources(Path folder, List<Path> sources) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(Files::isRegularFile).forEach(sources::add);
        }
    }
}
