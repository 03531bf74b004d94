package io.weft.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** Makes sure that a program's memory is not freed while a device writes to it. */
public final class SegmentLifetimes {
    private SegmentLifetimes() {}

    /** Tells whether off-heap memory lives as long as it is referred to, because it has no arena that could be closed. */
    public static boolean isLasting(MemorySegment memory) {
        return Kinds.LASTING.contains(memory.scope().getClass());
    }

    /**
     * Runs an action during which closing the memory's arena throws. Needs {@link Libc#isAvailable()}.
     *
     * @throws IllegalStateException if the arena is closed already
     */
    public static boolean during(MemorySegment memory, BooleanSupplier action) {
        FutureTask<Boolean> task = new FutureTask<>(action::getAsBoolean);
        ScopedValue.where(RoundTrip.TASK, task).run(() -> RoundTrip.make(memory));
        if (task.state() == Future.State.FAILED) {
            throw Libc.rethrow(task.exceptionNow());
        }
        return task.resultNow();
    }

    /** The JDK has no API for the kind of a scope, so its class is compared with those of samples. */
    private static final class Kinds {
        static final Set<Class<?>> LASTING = lasting();

        private static Set<Class<?>> lasting() {
            Set<Class<?>> kinds = new HashSet<>(List.of(
                    Arena.global().scope().getClass(),
                    Arena.ofAuto().scope().getClass(),
                    MemorySegment.ofBuffer(ByteBuffer.allocateDirect(0)).scope().getClass()));
            kinds.remove(Arena.ofShared().scope().getClass());
            kinds.remove(Arena.ofConfined().scope().getClass());
            return Set.copyOf(kinds);
        }
    }

    /** The JDK holds an arena open only for a foreign call that gets its memory. This call leads straight back to Java. */
    private static final class RoundTrip {
        /** The task catches what its action throws. An exception that leaves an upcall would end the process. */
        static final ScopedValue<FutureTask<Boolean>> TASK = ScopedValue.newInstance();

        private static final MethodHandle CALL = bind();

        @SuppressWarnings("restricted")
        private static MethodHandle bind() {
            Runnable back = () -> TASK.get().run();
            try {
                MethodHandle run = MethodHandles.publicLookup()
                        .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                        .bindTo(back);
                Linker linker = Linker.nativeLinker();
                return linker.downcallHandle(
                        linker.upcallStub(run, FunctionDescriptor.ofVoid(), Arena.global()),
                        FunctionDescriptor.ofVoid(ADDRESS));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("a Runnable can be run", e);
            }
        }

        static void make(MemorySegment memory) {
            try {
                CALL.invokeExact(memory);
            } catch (Throwable e) {
                throw Libc.rethrow(e);
            }
        }
    }
}
