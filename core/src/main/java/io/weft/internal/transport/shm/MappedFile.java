package io.weft.internal.transport.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.weft.internal.os.Libc;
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
 * <p>Its last bytes are a random stamp that is also in the key. That tells it from whatever else the same path leads to
 * on another machine, in another container, or after the descriptor was used again.
 */
public final class MappedFile implements SharedMemory {
    private static final Path OWN_DESCRIPTORS = Path.of("/proc/self/fd");
    private static final boolean NAMELESS = Files.isDirectory(OWN_DESCRIPTORS) && !Libc.isSwitchedOff();
    private static final String PREFIX = "weft-";
    private static final String USER = "unix:uid";
    private static final int STAMP_BYTES = 2 * Long.BYTES;
    private static final int ZEROS_BYTES = 64 * 1024;

    private final Key key;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment segment;
    private final @Nullable FileChannel kept;

    private record Key(long pid, long bytes, UUID stamp, Path path) {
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
            Path descriptors = Path.of("/proc/" + pid + "/fd");
            return descriptors.equals(path.getParent())
                    && leadsTo(path, PREFIX + stamp)
                    && Files.getAttribute(descriptors, USER).equals(Files.getAttribute(OWN_DESCRIPTORS, USER))
                    && Files.isRegularFile(path);
        }

        byte[] encode() {
            return Encoding.of(out -> {
                out.writeLong(pid);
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
        this.segment = channel.map(FileChannel.MapMode.READ_WRITE, 0, key.bytes, arena);
        this.kept = keep ? channel : null;
    }

    public static MappedFile create(Path folder, long bytes) throws IOException {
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
        return Uninterrupted.run(() -> attachOnce(key));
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

    /** Returns the process that made the file. */
    long makerPid() {
        return key.pid;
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
