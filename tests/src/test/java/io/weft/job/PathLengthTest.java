package io.weft.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the different methods of Weft that a warm, short, blocking call passes, accessors included. An agent records each entry. */
@Tag("extended")
public class PathLengthTest {
    private static final int CALLS = 1000;
    private static final Set<String> ENTERED = new HashSet<>();
    private static volatile Thread recorded;

    @ParameterizedTest
    @CsvSource({"native, 15, 16, 31, 24, 16", "mpi, 16, 16, 29, 27, 19"})
    void aShortCallPassesFewMethods(
            String api, int send, int receive, int sendReceive, int allReduce, int barrier, @TempDir Path folder)
            throws IOException {
        Path agent = folder.resolve("agent.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Agent.class.getName());
        new JarOutputStream(Files.newOutputStream(agent), manifest).close();
        List<String> lines = Command.of(
                        "bin/mpirun",
                        "-np",
                        "2",
                        "-J=-javaagent:" + agent,
                        "-cp",
                        System.getProperty("java.class.path"),
                        PathLengthTest.class.getName(),
                        api)
                .run()
                .succeeded()
                .lines()
                .toList();
        lines.forEach(System.out::println);
        int[] most = {send, receive, sendReceive, allReduce, barrier};
        assertThat(lines).hasSize(most.length);
        for (int i = 0; i < most.length; i++) {
            assertThat(Integer.parseInt(lines.get(i).split(" ", -1)[0]))
                    .as(lines.get(i))
                    .isBetween(3, most[i]);
        }
    }

    /** It is a class of its own, since the JVM loads all that the agent's methods name before the agent runs. */
    public static final class Agent {
        public static void premain(String options, Instrumentation instrumentation) {
            instrumentation.addTransformer(new ClassFileTransformer() {
                @Override
                public byte[] transform(
                        ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                    return name.matches("(io/weft|mpi)/.*") && !name.contains("PathLengthTest")
                            ? instrumented(name, bytes)
                            : null;
                }
            });
        }

        private static byte[] instrumented(String name, byte[] bytes) {
            String type = name.substring(name.lastIndexOf('/') + 1);
            ClassTransform eachMethod = (builder, element) -> {
                if (element instanceof MethodModel method) {
                    String title = type + "." + method.methodName() + method.methodType();
                    builder.transformMethod(method, MethodTransform.transformingCode(new RecordingEntry(title)));
                } else {
                    builder.with(element);
                }
            };
            // By default it would load classes to learn their superclasses, among them the one that is being loaded.
            ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(ClassLoader.getSystemClassLoader())));
            return files.transformClass(files.parse(bytes), eachMethod);
        }
    }

    private record RecordingEntry(String title) implements CodeTransform {
        @Override
        public void atStart(CodeBuilder code) {
            code.ldc(title)
                    .invokestatic(
                            ClassDesc.of(PathLengthTest.class.getName()),
                            "enter",
                            MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String));
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            code.with(element);
        }
    }

    public static void enter(String method) {
        if (Thread.currentThread().equals(recorded)) {
            ENTERED.add(method);
        }
    }

    private interface Step {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        double[] data = new double[1];
        if (arguments[0].equals("native")) {
            try (Mpi mpi = Mpi.init()) {
                Communicator world = mpi.world();
                int other = 1 - world.rank();
                Buf buffer = Buf.of(data);
                count(
                        other,
                        () -> world.send(data, other, 0),
                        () -> world.receive(data, other, 0),
                        () -> world.sendReceive(buffer, other, 0, buffer, other, 0),
                        () -> world.allReduce(data, Op.MAX),
                        world::barrier);
            }
            return;
        }
        MPI.Init(arguments);
        Intracomm world = MPI.COMM_WORLD;
        int other = 1 - world.getRank();
        count(
                other,
                () -> world.send(data, 1, MPI.DOUBLE, other, 0),
                () -> world.recv(data, 1, MPI.DOUBLE, other, 0),
                () -> world.sendRecv(data, 1, MPI.DOUBLE, other, 0, data, 1, MPI.DOUBLE, other, 0),
                () -> world.allReduce(data, 1, MPI.DOUBLE, MPI.MAX),
                world::barrier);
        MPI.Finalize();
    }

    /** Prints for each call the lower quartile of its paths. Now and then a call also polls the engine, or finds its peer late. */
    private static void count(int other, Step... steps) throws Exception {
        List<List<Set<String>>> paths =
                Stream.of(steps).<List<Set<String>>>map(_ -> new ArrayList<>()).toList();
        for (int call = 0; call < CALLS; call++) {
            for (int i = 0; i < steps.length; i++) {
                if (other == 1) {
                    // The other rank is ahead, so that this one need not wait.
                    LockSupport.parkNanos(200_000);
                }
                ENTERED.clear();
                recorded = Thread.currentThread();
                steps[i].run();
                recorded = null;
                paths.get(i).add(new TreeSet<>(ENTERED));
            }
        }
        for (List<Set<String>> ofStep : other == 1 ? paths : List.<List<Set<String>>>of()) {
            ofStep.sort(Comparator.comparingInt(Set::size));
            Set<String> usual = ofStep.get(CALLS / 4);
            System.out.println(usual.size() + " "
                    + usual.stream()
                            .map(method -> method.replaceAll("\\(.*", ""))
                            .toList());
        }
    }
}
