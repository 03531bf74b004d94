package io.weft.c;

import io.weft.internal.binding.ShortCalls;
import io.weft.internal.collective.schedule.Team;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator. */
final class Comm extends Holder {
    private static final Map<String, String> HINTS = Map.of(
            "mpi_assert_no_any_tag",
            "false",
            "mpi_assert_no_any_source",
            "false",
            "mpi_assert_exact_length",
            "false",
            "mpi_assert_allow_overtaking",
            "false",
            "mpi_assert_strict_persistent_collective_ordering",
            "false",
            "mpi_memory_alloc_kinds",
            "mpi,system");

    /** The values of the predefined attributes, which C gets by their address. */
    private static final Map<Integer, Long> CONSTANTS = new ConcurrentHashMap<>();

    /** The handle of the parent's intercommunicator. */
    static volatile long parent = Abi.COMM_NULL;

    private static volatile boolean tolerant;

    final BufferSlot buffer = new BufferSlot();

    /** Whether its distributed graph was given weights. */
    boolean weighted;

    private final Supplier<Communicator> maker;
    private @Nullable Communicator made;
    private @Nullable ShortCalls shortCalls;

    /** The program, and the requests and messages that may outlive its handle. */
    private final AtomicInteger users = new AtomicInteger(1);

    /** The communicator need not exist before its first use. */
    Comm(Supplier<Communicator> maker, Handler handler) {
        super(handler, HINTS);
        this.maker = maker;
    }

    static Comm of(long number) {
        if (peek(number) instanceof Comm comm) {
            return comm;
        }
        var _ = World.mpi();
        return find(number, Comm.class, Abi.ERR_COMM, "communicator");
    }

    static void predefine(Mpi mpi) {
        tolerant = mpi.world().unwrap(Team.class).self().isTolerant();
        named(mpi.world(), "MPI_COMM_WORLD").define(Abi.COMM_WORLD);
        named(mpi.self(), "MPI_COMM_SELF").define(Abi.COMM_SELF);
        mpi.parent()
                .ifPresent(communicator ->
                        parent = named(communicator, "MPI_COMM_PARENT").retain());
    }

    private static Comm named(Communicator communicator, String name) {
        Comm comm = new Comm(() -> communicator, Handler.FATAL);
        comm.setName(name);
        return comm;
    }

    Communicator communicator() {
        if (made == null) {
            made = maker.get();
        }
        return made;
    }

    ShortCalls shortCalls() {
        if (shortCalls == null) {
            shortCalls = new ShortCalls(communicator());
        }
        return shortCalls;
    }

    Comm child(Communicator communicator) {
        return new Comm(() -> communicator, handler);
    }

    long childOrNull(Optional<Communicator> communicator) {
        return communicator.map(made -> child(made).retain()).orElse(Abi.COMM_NULL);
    }

    void use() {
        users.incrementAndGet();
    }

    void unuse() {
        if (users.decrementAndGet() == 0) {
            communicator().close();
        }
    }

    /** Reports of deadlocks and traces show the name too. */
    @Override
    void setName(String name) {
        super.setName(name);
        communicator().setName(name());
    }

    @Override
    @Nullable
    Long predefined(int key) {
        return switch (key) {
            case Abi.TAG_UB -> constant(Integer.MAX_VALUE);
            case Abi.IO -> constant(Abi.ANY_SOURCE);
            case Abi.HOST -> constant(Abi.PROC_NULL);
            case Abi.WTIME_IS_GLOBAL -> constant(0);
            case Abi.APPNUM -> constant(World.mpi().programNumber());
            case Abi.FT -> constant(survivesFailures() ? 1 : 0);
            case Abi.LASTUSEDCODE -> ErrorCodes.LAST.address();
            default -> null;
        };
    }

    /** Tells whether the job was started with ULFM. */
    static boolean survivesFailures() {
        return tolerant;
    }

    private static Long constant(int value) {
        return CONSTANTS.computeIfAbsent(
                value,
                _ -> Arena.global().allocateFrom(ValueLayout.JAVA_INT, value).address());
    }
}
