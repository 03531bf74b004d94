package io.weft.job;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static io.weft.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.weft.ErrorClass;
import io.weft.internal.binding.Serialization;
import io.weft.junit.MpiTest;
import io.weft.memory.Buf;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.mpi.Port;
import io.weft.mpi.window.Window;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who can make a rank deserialize an object, and how much that can allocate. */
class DeserializationTest {
    private record Particle(double mass) implements Serializable {}

    /** A listener's clients and the other end of MPI_Comm_join's socket have proved nothing, and reach no such code. */
    @Test
    void onlyAProgramsOwnObjectCallsDeserializeWhatAPeerSends() {
        JavaClasses all = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("io.weft");
        noClasses()
                .that()
                .haveNameNotMatching("io.weft.internal.serialization.ObjectCodec(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(ObjectInputStream.class)
                .check(all);
        noClasses()
                .that()
                .haveNameNotMatching(
                        "io.weft.(internal.serialization.*|internal.binding.Serialization|mpi.(RankState|ObjectCalls))")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.weft.internal.serialization")
                .check(all);
        noClasses()
                .that()
                .resideInAnyPackage("io.weft.mpi..", "io.weft.messaging..")
                .and()
                .haveNameNotMatching("io.weft.mpi.(ObjectCalls|Communicator)")
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "it carries objects",
                        call -> call.getTargetOwner().getPackageName().equals("io.weft.mpi")
                                && call.getName().matches(".+Object(s|Async)?")))
                .check(all);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "ud"})
    void aPortAdmitsOnlyACallerThatHasTheSecret(String transport) {
        Map<String, String> settings = Map.of("tls", transport);
        CompletableFuture<String> name = new CompletableFuture<>();
        CompletableFuture<Void> server = CompletableFuture.runAsync(
                () -> Mpi.run(1, settings, world -> {
                    try (Port port = world.mpi().openPort()) {
                        name.complete(port.name());
                        Communicator client = world.accept(port, 0);
                        assertThat(client.receiveObject(Particle.class, 0, 0)).isEqualTo(new Particle(1));
                        client.disconnect();
                    }
                }),
                Thread.ofPlatform()::start);
        Mpi.run(
                1,
                Map.of("tls", transport, "handshake_timeout", "1s"),
                world -> assertFails(
                        ErrorClass.PORT, () -> world.connect(withWrongSecret(name.join()), 0), "cannot connect"));
        Mpi.run(1, settings, world -> {
            Communicator accepting = world.connect(name.join(), 0);
            accepting.sendObject(new Particle(1), 0, 0);
            accepting.disconnect();
        });
        server.join();
    }

    /** The secret follows the wire version, the context and the rank's identity. */
    private static String withWrongSecret(String portName) {
        byte[] bytes = Base64.getUrlDecoder().decode(portName.substring("weft:".length()));
        bytes[Integer.BYTES + 2 * Long.BYTES] ^= 1;
        return "weft:" + Base64.getUrlEncoder().encodeToString(bytes);
    }

    @MpiTest(settings = "object_filter=maxbytes=0")
    void windowsAndSplitsWorkWhenNoObjectMayBeRead(Communicator world) {
        try (Window window = Window.allocate(world, Long.BYTES, Long.BYTES)) {
            assertThat(window.group().size()).isEqualTo(2);
        }
        assertThat(world.splitByHost(true, 0).orElseThrow().size()).isEqualTo(2);
    }

    @MpiTest(ranks = 1)
    void aShortMessageCannotClaimALongArray(Communicator world) {
        for (Object empty : List.of(new long[0], new Object[0])) {
            byte[] bytes = Serialization.toBytes(world.mpi(), empty);
            ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES, 10_000);
            assertFails(
                    ErrorClass.SERIALIZATION,
                    () -> Serialization.fromBytes(world.mpi(), Buf.of(bytes)),
                    "an array of 10000 elements, it claims more than the message holds");
        }
    }

    @MpiTest(ranks = 1)
    void nestedArraysShareOneBudget(Communicator world) {
        byte[] bytes = Serialization.toBytes(world.mpi(), new Object[] {new Object[] {new Object[0]}});
        int nestedHeader = 10;
        for (int level = 0; level < 3; level++) {
            ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES - level * nestedHeader, 10 * bytes.length);
        }
        assertFails(
                ErrorClass.SERIALIZATION,
                () -> Serialization.fromBytes(world.mpi(), Buf.of(bytes)),
                "claims more than the message holds");
    }

    @MpiTest(ranks = 1)
    void sparseCollectionsStayWithinTheBudget(Communicator world) {
        Set<Integer> sparse = new HashSet<>(1 << 20, 0.01f);
        IntStream.range(0, 1025).forEach(sparse::add);
        for (Object sent : List.of(
                sparse,
                new HashMap<>(Map.of(1, 2)),
                Collections.nCopies(100_000, new Particle(2)),
                new ArrayList<>(Collections.nCopies(100_000, null)),
                new double[100_000])) {
            assertThat(world.allGatherObjects(sent).getFirst()).isEqualTo(sent);
        }
    }
}
