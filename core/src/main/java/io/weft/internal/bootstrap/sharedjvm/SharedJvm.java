package io.weft.internal.bootstrap.sharedjvm;

import io.weft.internal.bootstrap.ProcessJob;
import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.internal.transport.local.LocalRegistry;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * The main class of a JVM that runs several ranks: {@code SharedJvm INPUT_RANK CLASS_PATH MAIN ARGUMENT...}. Each rank
 * loads the program with a {@link RankLoader} of its own, so that its static fields are as in a process of its own.
 */
public final class SharedJvm {
    private static final long POLL_NANOS = 50_000_000;

    private SharedJvm() {}

    public static void main(String[] arguments) throws IOException {
        LaunchEnvironment environment = LaunchEnvironment.read(System.getenv());
        LocalRegistry registry = new LocalRegistry(environment.ranks().size(), true);
        registry.idleThreads().add(Thread.currentThread());
        URL[] classPath = classPath(arguments[1]);
        List<RankLoader> ranks = environment.ranks().stream()
                .map(rank -> new RankLoader(classPath, environment, rank, registry))
                .toList();
        RankStreams.install(ranks, Integer.parseInt(arguments[0]));
        Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> RankLoader.of(thread)
                .orElse(ranks.getFirst())
                .job()
                .endingJobAfter(ProcessJob::printTrace)
                .uncaughtException(thread, thrown));
        for (RankLoader rank : ranks) {
            String[] own = Arrays.copyOfRange(arguments, 3, arguments.length);
            Thread thread = Thread.ofPlatform()
                    .group(new ThreadGroup("rank-" + rank.rank))
                    .name("rank-" + rank.rank)
                    .unstarted(() -> run(rank, arguments[2], own));
            thread.setContextClassLoader(rank);
            thread.start();
        }
        CompletableFuture.allOf(ranks.stream().map(rank -> rank.exited).toArray(CompletableFuture<?>[]::new))
                .join();
        if (ranks.stream().anyMatch(rank -> rank.exited.join())) {
            System.exit(0);
        }
    }

    /** Replaces {@link System#exit} in the program, so that a rank that exits with 0 leaves the others running. */
    public static void exit(int status) {
        RankLoader rank = RankLoader.of(Thread.currentThread()).orElse(null);
        if (rank == null) {
            System.exit(status);
        } else if (status != 0) {
            rank.job().end(status, "exited with status " + status);
        } else {
            rank.end(true);
            while (true) {
                LockSupport.park();
                boolean _ = Thread.interrupted();
            }
        }
    }

    /** Replaces {@link Runtime#exit}. */
    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    /** A process lives as long as any of its threads that is no daemon. */
    private static void awaitOtherThreads() {
        Thread self = Thread.currentThread();
        Thread[] threads = new Thread[2 * self.getThreadGroup().activeCount()];
        while (Arrays.stream(threads, 0, self.getThreadGroup().enumerate(threads))
                .anyMatch(thread -> !thread.isDaemon() && !thread.equals(self))) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private static void run(RankLoader rank, String main, String[] arguments) {
        try {
            invokeMain(Class.forName(main, true, rank), arguments);
            awaitOtherThreads();
            rank.end(false);
        } catch (ReflectiveOperationException e) {
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler()
                    .uncaughtException(self, e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    /** Chooses as the JVM does: with arguments before without, whether static or not. */
    private static void invokeMain(Class<?> main, String[] arguments) throws ReflectiveOperationException {
        for (Class<?>[] parameters : new Class<?>[][] {{String[].class}, {}}) {
            for (Class<?> type = main; type != null; type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)) {
                        method.setAccessible(true);
                        method.invoke(
                                Modifier.isStatic(method.getModifiers()) ? null : instanceOf(main),
                                Arrays.copyOf(new Object[] {arguments}, parameters.length));
                        return;
                    }
                }
            }
        }
        throw new NoSuchMethodException(main.getName() + " has no main method");
    }

    private static Object instanceOf(Class<?> main) throws ReflectiveOperationException {
        Constructor<?> constructor = main.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static URL[] classPath(String text) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath();
            if (!path.endsWith("*")) {
                urls.add(path.toUri().toURL());
            } else if (Files.isDirectory(path.resolveSibling("."))) {
                try (DirectoryStream<Path> jars = Files.newDirectoryStream(path.resolveSibling("."), "*.{jar,JAR}")) {
                    for (Path jar : jars) {
                        urls.add(jar.toUri().toURL());
                    }
                }
            }
        }
        return urls.toArray(URL[]::new);
    }
}
