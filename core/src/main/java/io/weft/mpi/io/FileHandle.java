package io.weft.mpi.io;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.os.Errno;
import io.weft.internal.util.ErrorHints;
import io.weft.internal.util.Uninterrupted;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's handle on a file. Any thread may use it, and an interrupt does not end a call. */
final class FileHandle {
    /** Runs are read in one call, with the gaps between them, if those are no longer than this on average. */
    private static final long SIEVED_GAP = 4096;

    private static final long MOST_SIEVED = 64L << 20;
    private static final int ZEROS_BYTES = 1 << 20;

    private final Path path;
    private final Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
    private @Nullable FileChannel channel;
    private boolean closed;

    /** What the path led to when it was first opened. */
    private @Nullable BasicFileAttributes opened;

    /** Whether this rank has changed the file since it last forced it to the device. */
    private volatile boolean dirty;

    private interface Step<T> {
        T take(FileChannel channel) throws IOException;
    }

    FileHandle(Path path, Set<FileMode> modes) {
        this.path = path;
        if (modes.contains(FileMode.READ)) {
            options.add(StandardOpenOption.READ);
        }
        if (modes.contains(FileMode.WRITE)) {
            options.add(StandardOpenOption.WRITE);
        }
    }

    void create(boolean exclusively) {
        try {
            FileChannel.open(
                            path,
                            StandardOpenOption.WRITE,
                            exclusively ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE)
                    .close();
        } catch (IOException e) {
            throw failure("create", path, e);
        }
    }

    void open() {
        if (Files.isDirectory(path)) {
            throw new WeftException(ErrorClass.BAD_FILE, "cannot open " + path + ": it is a directory");
        }
        use("open", FileChannel::isOpen);
    }

    long size() {
        return use("measure", FileChannel::size);
    }

    void resize(long bytes) {
        dirty = true;
        use(
                "resize",
                file -> bytes > file.size() ? file.write(ByteBuffer.allocate(1), bytes - 1) : file.truncate(bytes));
    }

    /** Writing is the one portable way to make the file system find the room, in holes too. */
    void reserve(long bytes) {
        FileHandle reader = new FileHandle(path, Set.of(FileMode.READ));
        reader.opened = opened;
        try {
            for (long offset = 0; offset < bytes; offset += ZEROS_BYTES) {
                ByteBuffer piece = ByteBuffer.allocate((int) Math.min(ZEROS_BYTES, bytes - offset));
                reader.read(offset, piece);
                write(offset, piece);
            }
        } finally {
            reader.close();
        }
    }

    void force() {
        dirty = false;
        use("sync", file -> {
            file.force(false);
            return file;
        });
    }

    /** The system may report a failed write only when the file is forced. A device has nothing to force. */
    void forceIfDirty() {
        if (dirty && requireNonNull(opened).isRegularFile()) {
            force();
        }
    }

    /** Fills a buffer with the bytes of the runs. Those beyond the end of the file stay as they are. */
    void read(FileRanges runs, ByteBuffer packed) {
        if (runs.count() == 1) {
            read(runs.offset(0), packed.slice(0, runs.length(0)));
            return;
        }
        long lowest = runs.lowest();
        long span = runs.end() - lowest;
        boolean sieved = span <= Math.min(MOST_SIEVED, runs.bytes() + SIEVED_GAP * runs.count());
        byte[] whole = new byte[sieved ? (int) span : 0];
        read(lowest, ByteBuffer.wrap(whole));
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            if (sieved) {
                packed.put(at, whole, (int) (runs.offset(run) - lowest), runs.length(run));
            } else {
                read(runs.offset(run), packed.slice(at, runs.length(run)));
            }
        }
    }

    /** Writes the runs alone, since the gaps between them may be another rank's. */
    void write(FileRanges runs, ByteBuffer packed) {
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            write(runs.offset(run), packed.slice(at, runs.length(run)));
        }
    }

    void write(long offset, ByteBuffer data) {
        use("write to", file -> {
            ByteBuffer rest = data.slice();
            while (rest.hasRemaining()) {
                file.write(rest, offset + rest.position());
            }
            dirty = true;
            return rest;
        });
    }

    private void read(long offset, ByteBuffer buffer) {
        use("read", file -> {
            ByteBuffer rest = buffer.slice();
            int count = 0;
            while (rest.hasRemaining() && count >= 0) {
                count = file.read(rest, offset + rest.position());
            }
            return rest;
        });
    }

    synchronized void close() {
        closed = true;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw failure("close", path, e);
        }
    }

    static void delete(Path path) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new WeftException(ErrorClass.BAD_FILE, "cannot delete " + path + ": it is a directory");
        }
        try {
            Files.delete(path);
        } catch (IOException e) {
            throw failure("delete", path, e);
        }
    }

    /** An interrupt of any thread closes a channel. Every step can be taken again, so it is, on a new one. */
    private <T> T use(String verb, Step<T> step) {
        try {
            return Uninterrupted.run(() -> step.take(channel()), ClosedChannelException.class::isInstance);
        } catch (IOException e) {
            throw failure(verb, path, e);
        }
    }

    private synchronized FileChannel channel() throws IOException {
        if (closed) {
            throw new WeftException(ErrorClass.FILE, path + " is closed");
        }
        if (channel == null || !channel.isOpen()) {
            requireSameFile();
            channel = FileChannel.open(path, options);
        }
        return channel;
    }

    /** Java can open a file again only by its path, which may lead to another file by then. */
    private void requireSameFile() throws IOException {
        BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
        if (opened == null) {
            opened = now;
        } else if (!Objects.equals(opened.fileKey(), now.fileKey())) {
            throw new WeftException(ErrorClass.IO, path + " was replaced by another file while it was open");
        }
    }

    private static WeftException failure(String verb, Path path, IOException cause) {
        Errno errno = Errno.of(cause);
        ErrorClass errorClass = switch (errno) {
            case ENOENT -> ErrorClass.NO_SUCH_FILE;
            case EEXIST -> ErrorClass.FILE_EXISTS;
            case EACCES, EPERM -> ErrorClass.ACCESS;
            case EROFS -> ErrorClass.READ_ONLY;
            case ENOSPC, EDQUOT -> ErrorClass.NO_SPACE;
            case ENAMETOOLONG, ENOTDIR, EISDIR -> ErrorClass.BAD_FILE;
            case null, default -> ErrorClass.IO;
        };
        String reason = errno == null ? ErrorHints.on(cause) : errno.english();
        return new WeftException(errorClass, "cannot " + verb + " " + path + ": " + reason, cause);
    }
}
