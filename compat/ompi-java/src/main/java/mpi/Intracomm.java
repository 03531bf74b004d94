package mpi;

import io.weft.ErrorClass;
import io.weft.internal.binding.GraphLists;
import io.weft.mpi.Communicator;
import io.weft.mpi.DistributedGraph;
import io.weft.mpi.Port;
import io.weft.mpi.Spawn;
import java.nio.Buffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator within one group of ranks. */
public class Intracomm extends Comm {
    private static final Map<String, Port> PORTS = new ConcurrentHashMap<>();

    Intracomm() {}

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return (Intracomm) super.dupWithInfo(info);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    Comm blank() {
        return new Intracomm();
    }

    /** Makes one communicator per color, ordered by key. With {@link MPI#UNDEFINED} the result is null. */
    public final Intracomm split(int color, int key) throws MPIException {
        if (color < 0 && color != MPI.UNDEFINED) {
            throw errors.failure(
                    Session.error(ErrorClass.ARGUMENT, "split with color " + color + ", which is negative"));
        }
        return among(
                new Intracomm(),
                ranks -> ranks.split(color == MPI.UNDEFINED ? OptionalInt.empty() : OptionalInt.of(color), key));
    }

    /** With {@link #TYPE_SHARED}, makes one communicator per host. With {@link MPI#UNDEFINED} the result is null. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
            throw errors.failure(Session.error(ErrorClass.ARGUMENT, "there is no split type " + splitType));
        }
        return among(new Intracomm(), ranks -> ranks.splitByHost(splitType == TYPE_SHARED, key));
    }

    /** Makes a communicator of a group, which is null on the other ranks. This is a collective call of all. */
    public final Intracomm create(Group group) throws MPIException {
        return among(new Intracomm(), ranks -> ranks.create(Group.of(group)));
    }

    /** Does {@link #create} as a collective call of the group alone. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return among(new Intracomm(), ranks -> ranks.createAmong(Group.of(group), tag));
    }

    /** Lays the first ranks out on a grid, in their order. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return among(new CartComm(), ranks -> ranks.withGrid(dims, periods));
    }

    /** Lays the first ranks out on a graph. {@code index[i]} is where the edges of node i end. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return among(new GraphComm(), ranks -> ranks.withGraph(GraphLists.neighbors(index, edges)));
    }

    /** Makes a graph of the edges that all the ranks give. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        return among(new GraphComm(weights != null), ranks -> {
            int[] starts = IntStream.range(0, sources.length)
                    .flatMap(i -> IntStream.range(0, degrees[i]).map(_ -> sources[i]))
                    .toArray();
            return Optional.of(ranks.withEdges(edges(starts.length, i -> starts[i], i -> destinations[i], weights)));
        });
    }

    /** Makes a graph of the edges that all the ranks give, with no weights. */
    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** Makes a graph in which each rank gives its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder)
            throws MPIException {
        return among(
                new GraphComm(sourceWeights != null || destWeights != null),
                ranks -> Optional.of(ranks.withNeighbors(new DistributedGraph(
                        edges(sources.length, i -> sources[i], _ -> ranks.rank(), sourceWeights),
                        edges(destinations.length, _ -> ranks.rank(), i -> destinations[i], destWeights)))));
    }

    /** Makes a graph in which each rank gives its own edges, with no weights. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    /** Combines the data of the ranks up to this one. */
    public void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        await(
                "scan",
                c -> c.scan(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, true));
    }

    /** Starts the {@code scan} that has these arguments. */
    public Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(
                "iScan",
                c -> c.scan(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, true));
    }

    /** Scans in place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        await("scan", c -> c.scan(new TypedBuffer(buf, count, type), op, true));
    }

    /** Starts the {@code scan} that has these arguments. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iScan", c -> c.scan(new TypedBuffer(buf, count, type), op, true));
    }

    /** Combines the data of the ranks before this one. */
    public void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        await(
                "exScan",
                c -> c.scan(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, false));
    }

    /** Starts the {@code exScan} that has these arguments. */
    public Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(
                "iExScan",
                c -> c.scan(new TypedBuffer(sendbuf, count, type), new TypedBuffer(recvbuf, count, type), op, false));
    }

    /** Scans the ranks before this one, in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        await("exScan", c -> c.scan(new TypedBuffer(buf, count, type), op, false));
    }

    /** Starts the {@code exScan} that has these arguments. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start("iExScan", c -> c.scan(new TypedBuffer(buf, count, type), op, false));
    }

    /** Opens a port, and returns its name. */
    public static String openPort() throws MPIException {
        Port port = Session.get(() -> Session.mpi().openPort());
        PORTS.put(port.name(), port);
        return port.name();
    }

    /** Ignores the hints, and calls the overload without them. */
    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    /** Closes a port of this rank. */
    public static void closePort(String name) throws MPIException {
        Session.run(() -> port(name).close());
        PORTS.remove(name);
    }

    /** Waits for another group to connect to the root's port. */
    public final Intercomm accept(String port, int root) throws MPIException {
        return child(
                new Intercomm(), errors.get(() -> communicator().accept(getRank() == root ? port(port) : null, root)));
    }

    /** Ignores the hints, and calls the overload without them. */
    public final Intercomm accept(String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Connects to the port that the root names. */
    public final Intercomm connect(String port, int root) throws MPIException {
        return child(new Intercomm(), errors.get(() -> communicator().connect(port, root)));
    }

    /** Ignores the hints, and calls the overload without them. */
    public final Intercomm connect(String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets all jobs of this user look a port's name up. */
    public static void publishName(String service, String port) throws MPIException {
        Session.run(() -> Session.mpi().publish(service, port));
    }

    /** Ignores the hints, and calls the overload without them. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /** Withdraws a name. */
    public static void unpublishName(String service, String port) throws MPIException {
        Session.run(() -> Session.mpi().withdraw(service));
    }

    /** Ignores the hints, and calls the overload without them. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** Returns the port's name that is published for a service. */
    public static String lookupName(String service) throws MPIException {
        return Session.get(() -> Session.mpi().lookUp(service));
    }

    /** Ignores the hints, and calls the overload without them. */
    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    /** Starts a job of {@code maxprocs} ranks, in the folder of the hint {@code wdir}. Only the root's arguments count. */
    public final Intercomm spawn(
            String command, String @Nullable [] argv, int maxprocs, Info info, int root, int @Nullable [] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command},
                argv == null ? null : new String[][] {argv},
                new int[] {maxprocs},
                new Info[] {info},
                root,
                errcodes);
    }

    /** Does {@link #spawn} of several programs as one job. */
    public final Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info[] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        List<Spawn> programs = new ArrayList<>();
        for (int i = 0; getRank() == root && i < commands.length; i++) {
            List<String> words = new ArrayList<>(Collections.singletonList(commands[i]));
            Collections.addAll(words, argv == null || argv[i] == null ? new String[0] : argv[i]);
            int ranks = maxprocs[i];
            Path folder = Path.of(Info.hints(info[i]).getOrDefault("wdir", ""));
            programs.add(errors.get(() -> Spawn.of(ranks, words).in(folder)));
        }
        Intercomm children =
                child(new Intercomm(), errors.get(() -> communicator().spawn(programs, root)));
        if (errcodes != null) {
            Arrays.fill(errcodes, 0, Math.min(errcodes.length, children.getRemoteSize()), MPI.SUCCESS);
        }
        return children;
    }

    private <T extends Comm> T among(T blank, Function<Communicator, Optional<Communicator>> maker)
            throws MPIException {
        return child(blank, errors.get(() -> maker.apply(communicator())).orElse(null));
    }

    private static List<DistributedGraph.Edge> edges(
            int count, IntUnaryOperator source, IntUnaryOperator destination, int @Nullable [] weights) {
        return IntStream.range(0, count)
                .mapToObj(i -> new DistributedGraph.Edge(
                        source.applyAsInt(i), destination.applyAsInt(i), weights == null ? 1 : weights[i]))
                .toList();
    }

    private static Port port(String name) {
        Port port = PORTS.get(name);
        if (port == null) {
            throw Session.error(ErrorClass.PORT, "this rank has no open port of that name");
        }
        return port;
    }

    @Override
    public final Intracomm shrink() throws MPIException {
        return (Intracomm) super.shrink();
    }
}
