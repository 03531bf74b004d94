package io.weft.internal.transport.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.weft.internal.os.Libc;
import io.weft.internal.os.SystemVSegment;
import io.weft.internal.transport.Processes;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.util.Encoding;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Machine;
import io.weft.internal.util.Uninterrupted;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A file that processes of one user map.
 *
 * <p>On Linux it is unlinked as soon as it is made, and peers open the creator's descriptor under {@code /proc}, so
 * nothing is left however a process dies. Elsewhere it keeps its name until the creator closes it.
 *
 * <p>A rank in a container of its own cannot see its peers under {@code /proc}. It uses a {@link SystemVSegment}, which is an unlinked
 * file of the kernel's own. Containers that share {@code /dev/shm} through their IPC namespace share those too.
 *
 * <p>Its last bytes are a random stamp that is also in the key. That tells it from whatever else the same path leads to
 * on another machine, in another container, or after the descriptor was used again.
 */
public final class MappedFile implements SharedMemory {
    private static final Path OWN_DESCRIPTORS = Path.of("/proc/self/fd");
    private static final boolean NAMELESS = Files.isDirectory(OWN_DESCRIPTORS) && !Libc.isSwitchedOff();

    /** A named file can be reached from another PID namespace, where its maker's process id means nothing. */
    private static final String PREFIX = NAMELESS ? "weft-" : "weft-" + pidNamespace();

    /** Begins the stamp of a System V segment, which has no name to tell it from other programs'. */
    private static final long SEGMENT_MAGIC = 0x57454654_53595356L;

    private static final String USER = "unix:uid";
    private static final int STAMP_BYTES = 2 * Long.BYTES;
    private static final int ZEROS_BYTES = 64 * 1024;

    private final Key key;
    private final Arena arena;
    private final MemorySegment segment;
    private final @Nullable FileChannel kept;

    /** The path of a System V segment is its id. */
    private record Key(long process, long bytes, UUID stamp, Path path) {
        static Key decode(byte[] encoded) throws IOException {
            DataInputStream in = Encoding.reader(encoded);
            try {
                return new Key(
                        in.readLong(), in.readLong(), new UUID(in.readLong(), in.readLong()), Path.of(in.readUTF()));
            } catch (InvalidPathException e) {
                throw new IOException("its key names no file", e);
            }
        }

        /** A key may come from an untrusted peer, which must not make this process open just any file. */
        boolean leadsToOwnKind() throws IOException {
            if (!NAMELESS) {
                return path.endsWith(PREFIX + stamp) && Files.isRegularFile(path);
            }
            Path descriptors = Path.of("/proc/" + process + "/fd");
            return descriptors.equals(path.getParent())
                    && leadsTo(path, PREFIX + stamp)
                    && Files.getAttribute(descriptors, USER).equals(Files.getAttribute(OWN_DESCRIPTORS, USER))
                    && Files.isRegularFile(path);
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeLong(process);
                out.writeLong(bytes);
                out.write(stampBytes().array());
                out.writeUTF(path.toString());
            });
        }

        ByteBuffer stampBytes() {
            return ByteBuffer.allocate(STAMP_BYTES)
                    .putLong(stamp.getMostSignificantBits())
                    .putLong(stamp.getLeastSignificantBits())
                    .flip();
        }
    }

    private MappedFile(Key key, FileChannel channel, boolean keep) throws IOException {
        this.key = key;
        this.arena = Arena.ofShared();
        this.segment = channel.map(FileChannel.MapMode.READ_WRITE, 0, key.bytes, arena);
        this.kept = keep ? channel : null;
    }

    private MappedFile(Key key, Arena arena, SystemVSegment memory) {
        this.key = key;
        this.arena = arena;
        this.segment = memory.memory().asSlice(0, key.bytes);
        this.kept = null;
    }

    private static String pidNamespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
                            .toString()
                            .replaceAll("\\D", "") + "-";
        } catch (IOException | UnsupportedOperationException noNamespaces) {
            return "";
        }
    }

    public static MappedFile create(Path folder, long bytes) throws IOException {
        if (!Processes.isProcessId(Processes.self())) {
            return createSegment(bytes);
        }
        try {
            return Uninterrupted.run(() -> createOnce(folder, bytes));
        } catch (IOException e) {
            String reason = ErrorHints.on(e);
            throw new IOException(
                    "cannot reserve " + bytes + " bytes in " + folder + ": " + reason
                            + "; make room there, or set shm_directory",
                    e);
        }
    }

    private static MappedFile createSegment(long bytes) throws IOException {
        Arena arena = Arena.ofShared();
        try {
            SystemVSegment memory = SystemVSegment.create(bytes + STAMP_BYTES, arena);
            UUID stamp = new UUID(SEGMENT_MAGIC, ThreadLocalRandom.current().nextLong());
            Key key = new Key(Processes.self(), bytes, stamp, Path.of(Integer.toString(memory.id())));
            memory.memory().asSlice(bytes).asByteBuffer().put(key.stampBytes());
            return new MappedFile(key, arena, memory);
        } catch (IOException e) {
            arena.close();
            throw new IOException(
                    "cannot reserve " + bytes + " bytes of System V memory: " + e.getMessage() + "; see ipcs -l", e);
        }
    }

    private static MappedFile attachSegment(Key key) throws IOException {
        Arena arena = Arena.ofShared();
        try {
            SystemVSegment memory = SystemVSegment.attach(Integer.parseInt(key.path.toString()), arena);
            if (key.stamp.getMostSignificantBits() != SEGMENT_MAGIC
                    || key.bytes < 0
                    || key.bytes != memory.memory().byteSize() - STAMP_BYTES
                    || !memory.memory().asSlice(key.bytes).asByteBuffer().equals(key.stampBytes())) {
                throw new IOException("the segment is another one");
            }
            return new MappedFile(key, arena, memory);
        } catch (IOException | NumberFormatException e) {
            arena.close();
            throw new IOException(
                    "it has ended, or is on another machine, in another IPC namespace or another user's", e);
        }
    }

    private static MappedFile createOnce(Path folder, long bytes) throws IOException {
        if (!Machine.isPosix()) {
            throw new IOException("this system has no POSIX permissions to keep it private");
        }
        requireRoom(folder.toFile(), bytes);
        long pid = ProcessHandle.current().pid();
        // The stamp need only be unique, and starting a secure generator would slow every rank's start.
        UUID stamp = new UUID(pid, ThreadLocalRandom.current().nextLong());
        Path file = folder.resolve(PREFIX + stamp);

        FileChannel channel = FileChannel.open(
                file,
                NAMELESS ? Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE) : Set.of(CREATE_NEW, READ, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            Key key = new Key(pid, bytes, stamp, NAMELESS ? descriptorOf(file, pid) : file);
            reserve(channel, key);
            return new MappedFile(key, channel, true);
        } catch (IOException e) {
            channel.close();
            Files.deleteIfExists(file);
            throw e;
        }
    }

    /** Finding out by writing would first take all the room from everyone else. A total of 0 is unknown. */
    private static void requireRoom(File folder, long bytes) throws IOException {
        long room = folder.getUsableSpace();
        if (bytes > room && folder.getTotalSpace() > 0) {
            throw new IOException("it has room for " + room);
        }
    }

    public static MappedFile attach(byte[] encodedKey) throws IOException {
        Key key = Key.decode(encodedKey);
        boolean isFile = Processes.isProcessId(key.process);
        if (isFile != Processes.isProcessId(Processes.self())) {
            throw new IOException("only one of the two processes has a container of its own");
        }
        return isFile ? Uninterrupted.run(() -> attachOnce(key)) : attachSegment(key);
    }

    private static MappedFile attachOnce(Key key) throws IOException {
        if (!key.leadsToOwnKind()) {
            throw new IOException("it has ended, or is on another machine, in another container or another user's");
        }
        try (FileChannel channel = FileChannel.open(key.path, READ, WRITE)) {
            ByteBuffer stamp = ByteBuffer.allocate(STAMP_BYTES);
            if (key.bytes < 0
                    || key.bytes > channel.size()
                    || channel.read(stamp, key.bytes) < 0
                    || !stamp.flip().equals(key.stampBytes())) {
                throw new IOException("it has ended, or is on another machine or in another container");
            }
            return new MappedFile(key, channel, false);
        }
    }

    /** Writes every page now, so that a full file system is an exception here and not a SIGBUS later. */
    private static void reserve(FileChannel channel, Key key) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
        for (long left = key.bytes; left > 0; ) {
            left -= channel.write(zeros.clear().limit((int) Math.min(left, ZEROS_BYTES)));
        }
        for (ByteBuffer stamp = key.stampBytes(); stamp.hasRemaining(); ) {
            channel.write(stamp);
        }
    }

    private static Path descriptorOf(Path file, long pid) throws IOException {
        String name = file.getFileName().toString();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(OWN_DESCRIPTORS)) {
            for (Path descriptor : descriptors) {
                if (leadsTo(descriptor, name)) {
                    return Path.of("/proc/" + pid + "/fd").resolve(descriptor.getFileName());
                }
            }
        }
        throw new IOException("the file is not in " + OWN_DESCRIPTORS);
    }

    private static boolean leadsTo(Path descriptor, String name) {
        try {
            return Files.readSymbolicLink(descriptor).toString().contains(name);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    /** Returns the {@linkplain Processes number} of the process that made the file. */
    long maker() {
        return key.process;
    }

    @Override
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public byte[] key() {
        return key.encode();
    }

    @Override
    public void close() {
        arena.close();
        if (kept != null) {
            try {
                kept.close();
                if (!key.path.startsWith("/proc")) {
                    Files.deleteIfExists(key.path);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
