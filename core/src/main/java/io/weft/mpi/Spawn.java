package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.SpawnRequest;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program for {@link Communicator#spawn} to start. It gets the class path and the launcher's options of this job. */
public final class Spawn {
    private final SpawnRequest.Part part;

    private Spawn(SpawnRequest.Part part) {
        this.part = part;
    }

    /** Describes a program as {@code weft run} takes it: a source file, a jar or a command, and then its arguments. */
    public static Spawn of(int ranks, List<String> command) {
        if (ranks < 1 || command.isEmpty()) {
            throw new WeftException(ErrorClass.ARGUMENT, "cannot spawn " + ranks + " ranks of the command " + command);
        }
        return new Spawn(new SpawnRequest.Part(
                ranks, List.copyOf(command), Path.of("").toAbsolutePath().toString()));
    }

    /** Describes a program by its main class. */
    public static Spawn of(int ranks, Class<?> main, String... arguments) {
        return of(
                ranks,
                Stream.concat(Stream.of("java", main.getName()), Arrays.stream(arguments))
                        .toList());
    }

    /** Returns the same program with another working folder. */
    public Spawn in(Path folder) {
        return new Spawn(new SpawnRequest.Part(
                part.ranks(), part.command(), folder.toAbsolutePath().toString()));
    }

    /** Has the launcher start the programs, and waits for their call. */
    static LeaderChannel start(RankState caller, List<Spawn> programs) {
        if (programs.isEmpty()) {
            throw caller.rank.error(ErrorClass.ARGUMENT, "spawn of no program");
        }
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        try (Port port = new Port(caller)) {
            caller.rank
                    .job()
                    .spawn(new SpawnRequest(
                            port.name(),
                            classPath,
                            programs.stream().map(program -> program.part).toList()));
            return port.answer(caller);
        }
    }
}
