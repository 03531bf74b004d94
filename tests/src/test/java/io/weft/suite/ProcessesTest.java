package io.weft.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.weft.junit.MpiTest;
import io.weft.testing.Command;
import io.weft.testing.Outcome;
import io.weft.testing.OverTransports;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;

/**
 * Runs the suite with each rank in a process of its own, in one job for each size and set of settings. Only shared memory gets all
 * of it, unless the property {@code processes.classes} is a pattern of classes. Those ranks have both compilers, and {@code processes.optimized} gives them to all.
 */
@Tag("extended")
class ProcessesTest {
    private static final int MOST_RANKS = 4;
    private static final String SOME_CLASSES = "(PointToPoint|Collectives|Window|ShmemAccess)Test";

    private record Shape(int ranks, List<String> settings) {}

    @ParameterizedTest
    @OverTransports({"sm", "tcp", "ud"})
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void theSuitePasses(String transport) {
        run(transport.equals("sm") ? ".*" : SOME_CLASSES, "UCX_TLS=" + transport);
    }

    @Test
    void messagesPassOverIpv6() {
        run("PointToPointTest", "UCX_TLS=tcp", "WEFT_IP_ADDRESS=::1");
    }

    @Test
    void messagesPassWithoutTheCallsOfLinux() {
        assertThat(Command.of("bin/weft", "info")
                        .with("WEFT_LINUX_CALLS", "off")
                        .run()
                        .succeeded())
                .contains("it needs Linux");
        run("(PointToPoint|Collectives)Test", "UCX_TLS=sm", "WEFT_LINUX_CALLS=off");
    }

    private static void run(String classes, String... variables) {
        Map<Shape, List<String>> jobs = jobs(System.getProperty("processes.classes", classes));
        assertThat(jobs).isNotEmpty();
        jobs.forEach((shape, tests) -> {
            List<String> words = new ArrayList<>(List.of("-np", Integer.toString(shape.ranks)));
            words.addAll(List.of("-x", "WEFT_IP_ADDRESS=127.0.0.1"));
            Stream.of(variables).forEach(variable -> words.addAll(List.of("-x", variable)));
            if (!Boolean.getBoolean("processes.optimized")
                    && !List.of(variables).equals(List.of("UCX_TLS=sm"))) {
                words.add("-J=" + Command.QUICK_START);
            }
            shape.settings.forEach(setting -> words.add("-J=-Dweft." + setting));
            words.addAll(List.of("-cp", System.getProperty("java.class.path"), SuiteMain.class.getName()));
            words.addAll(tests);
            Outcome outcome = Command.of("bin/mpirun", words).run();
            assertThat(outcome.succeeded().lines())
                    .containsExactlyElementsOf(
                            tests.stream().map(test -> "passed " + test).toList());
        });
    }

    private static Map<Shape, List<String>> jobs(String classes) {
        Map<Shape, List<String>> jobs = new LinkedHashMap<>();
        for (JavaClass type : new ClassFileImporter()
                .importPackagesOf(Suite.class)
                .get(Suite.class)
                .getSubclasses()) {
            for (Method method : type.reflect().getDeclaredMethods()) {
                MpiTest test = method.getAnnotation(MpiTest.class);
                if (test != null && type.getSimpleName().matches(classes)) {
                    int ranks = Arrays.stream(test.ranks())
                            .filter(size -> size <= MOST_RANKS)
                            .max()
                            .orElse(test.ranks()[0]);
                    jobs.computeIfAbsent(new Shape(ranks, List.of(test.settings())), _ -> new ArrayList<>())
                            .add(type.getName() + "#" + method.getName());
                }
            }
        }
        return jobs;
    }
}
