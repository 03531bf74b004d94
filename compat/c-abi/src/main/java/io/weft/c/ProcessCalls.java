package io.weft.c;

import io.weft.WeftException;
import io.weft.mpi.Communicator;
import io.weft.mpi.Port;
import io.weft.mpi.Spawn;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spawning, ports and published names. */
final class ProcessCalls {
    private static final Map<String, Port> PORTS = new ConcurrentHashMap<>();

    /** The root of a collective call, its communicator, and where the new one goes. */
    record Meeting(int root, Comm comm, Cell result) {
        boolean isRoot() {
            return comm.communicator().rank() == root;
        }

        void makes(Communicator made) {
            result.set(comm.child(made).retain());
        }
    }

    private ProcessCalls() {}

    static long commGetParent() {
        return Comm.parent;
    }

    static void commSpawn(long command, long arguments, int ranks, long info, Meeting meeting, Cell codes) {
        spawn(() -> List.of(program(command, arguments, ranks, info)), meeting, codes);
    }

    static void commSpawnMultiple(
            int count, Cell commands, Cell arguments, Cell ranks, Cell infos, Meeting meeting, Cell codes) {
        spawn(
                () -> IntStream.range(0, count)
                        .mapToObj(i -> program(
                                commands.get(i),
                                arguments.isNull() ? 0 : arguments.get(i),
                                (int) ranks.get(i),
                                infos.get(i)))
                        .toList(),
                meeting,
                codes);
    }

    static void openPort(long info, long result) {
        Port port = World.mpi().openPort();
        C.setText(result, nameOf(port), Abi.MAX_PORT_NAME);
        PORTS.put(port.name(), port);
    }

    static void closePort(String name) {
        port(name).close();
        PORTS.remove(name);
    }

    static void commAccept(long name, long info, Meeting meeting) {
        meeting.makes(meeting.comm.communicator().accept(meeting.isRoot() ? port(C.text(name)) : null, meeting.root));
    }

    static void commConnect(long name, long info, Meeting meeting) {
        meeting.makes(meeting.comm.communicator().connect(meeting.isRoot() ? C.text(name) : null, meeting.root));
    }

    /** Each side writes the name of a port to the socket, and the one whose name sorts first accepts. */
    static Comm commJoin(int socket) {
        Comm self = Comm.of(Abi.COMM_SELF);
        try (Port port = World.mpi().openPort();
                Arena arena = Arena.ofConfined()) {
            // The byte that no read reaches ends the peer's name, whatever it has sent.
            long name = arena.allocate(Abi.MAX_PORT_NAME + 1).address();
            C.setText(name, nameOf(port), Abi.MAX_PORT_NAME);
            for (String direction : List.of("write", "read")) {
                for (long done = 0, moved; done < Abi.MAX_PORT_NAME; done += moved) {
                    moved = C.libc(direction, socket, name + done, Abi.MAX_PORT_NAME - done);
                    if (moved <= 0) {
                        throw new Failure(Abi.ERR_OTHER, "cannot " + direction + " the socket " + socket);
                    }
                }
            }

            String other = C.text(name);
            return self.child(
                    port.name().compareTo(other) < 0
                            ? self.communicator().accept(port, 0)
                            : self.communicator().connect(other, 0));
        }
    }

    static void publishName(String service, long info, String port) {
        World.mpi().publish(service, port);
    }

    static void lookupName(String service, long info, long result) {
        C.setText(result, World.mpi().lookUp(service), Abi.MAX_PORT_NAME);
    }

    static void unpublishName(String service) {
        try {
            World.mpi().withdraw(service);
        } catch (WeftException e) {
            throw new Failure(Abi.ERR_SERVICE, String.valueOf(e.getMessage()), e);
        }
    }

    private static void spawn(Supplier<List<Spawn>> programs, Meeting meeting, Cell codes) {
        Communicator children =
                meeting.comm.communicator().spawn(meeting.isRoot() ? programs.get() : null, meeting.root);
        meeting.makes(children);
        if (!codes.isNull()) {
            codes.setAll(new int[children.remoteSize()], children.remoteSize());
        }
    }

    private static Spawn program(long command, long arguments, int ranks, long info) {
        Map<String, String> hints = Info.hints(info);
        List<String> words = C.texts(arguments);
        String name = C.text(command);
        Path here = C.folder();
        Stream<String> folders = Stream.concat(
                Arrays.stream(hints.getOrDefault("path", "").split(":", -1)).filter(folder -> !folder.isEmpty()),
                name.contains("/") ? Stream.of(".") : Stream.empty());
        words.addFirst(folders.map(folder -> here.resolve(folder).resolve(name))
                .filter(file ->
                        Files.isRegularFile(file) && (Files.isExecutable(file) || name.matches(".*\\.(java|jar)")))
                .map(Path::toString)
                .findFirst()
                .orElse(name));
        return Spawn.of(ranks, words).in(here.resolve(hints.getOrDefault("wdir", "")));
    }

    private static String nameOf(Port port) {
        if (port.name().length() >= Abi.MAX_PORT_NAME) {
            port.close();
            throw new Failure(Abi.ERR_PORT, "the port's name is too long for C; name fewer devices in UCX_NET_DEVICES");
        }
        return port.name();
    }

    private static Port port(String name) {
        Port port = PORTS.get(name);
        if (port == null) {
            throw new Failure(Abi.ERR_PORT, "this rank has no open port of that name");
        }
        return port;
    }
}
