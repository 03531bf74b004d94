package io.weft.junit;

import static java.util.Objects.requireNonNull;

import io.weft.RankFailedException;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import io.weft.shmem.Shmem;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/** One run of a test method as a job. It replaces JUnit's own call of the method. */
record JobInvocation(int ranks, Map<String, String> settings, int timeoutSeconds)
        implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
    @Override
    public String getDisplayName(int invocationIndex) {
        return ranks + (ranks == 1 ? " rank" : " ranks") + (settings.isEmpty() ? "" : " " + settings);
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return Set.of(Communicator.class, Shmem.class)
                        .contains(parameter.getParameter().getType())
                && parameter.getDeclaringExecutable().equals(context.getRequiredTestMethod());
    }

    /** Each rank puts its own here. */
    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        FutureTask<Boolean> job = new FutureTask<>(() -> Mpi.run(ranks, settings, world -> invoke(call, world)), true);
        Thread supervisor = Thread.ofPlatform().name("mpi-test").daemon().start(job);
        boolean inTime;
        try {
            inTime = supervisor.join(Duration.ofSeconds(timeoutSeconds));
        } finally {
            supervisor.interrupt();
        }
        try {
            job.get();
        } catch (ExecutionException e) {
            throw explain(requireNonNull(e.getCause()), inTime);
        }
    }

    private static void invoke(ReflectiveInvocationContext<Method> call, Communicator world) {
        Method method = call.getExecutable();
        @Nullable Object[] arguments = call.getArguments().toArray();
        List<Class<?>> types = List.of(method.getParameterTypes());
        Shmem shmem = types.contains(Shmem.class) ? Shmem.init(world) : null;
        for (int i = 0; i < arguments.length; i++) {
            if (types.get(i) == Communicator.class) {
                arguments[i] = world;
            } else if (types.get(i) == Shmem.class) {
                arguments[i] = shmem;
            }
        }
        ReflectionSupport.invokeMethod(method, call.getTarget().orElse(null), arguments);
        // After a failure this would wait for the other ranks.
        if (shmem != null) {
            shmem.close();
        }
    }

    private Throwable explain(Throwable failure, boolean inTime) {
        if (failure instanceof RankFailedException failed) {
            Throwable own = requireNonNull(failed.getCause());
            own.addSuppressed(new FailingRank("on rank " + failed.rank() + " of " + getDisplayName(0)));
            return own;
        }
        if (inTime) {
            return failure;
        }
        TimeoutException timeout = new TimeoutException(getDisplayName(0) + " did not end in " + timeoutSeconds + " s");
        Arrays.stream(failure.getSuppressed()).forEach(timeout::addSuppressed);
        return timeout;
    }

    /** A line in a stack trace. */
    private static final class FailingRank extends RuntimeException {
        private static final long serialVersionUID = 1L;

        FailingRank(String text) {
            super(text, null, false, false);
        }
    }
}
