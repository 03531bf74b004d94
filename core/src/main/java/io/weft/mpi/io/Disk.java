package io.weft.mpi.io;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Uninterrupted;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One rank's handle on a file. Any thread may use it, and an interrupt does not end a call. */
final class Disk {
    /** Runs are read in one call, with the gaps between them, if those are no longer than this on average. */
    private static final long SIEVED_GAP = 4096;

    private static final long MOST_SIEVED = 64L << 20;
    private static final int ZEROS_BYTES = 1 << 20;

    private final Path path;
    private final Set<StandardOpenOption> options = EnumSet.noneOf(StandardOpenOption.class);
    private @Nullable FileChannel channel;
    private boolean closed;

    private interface Step<T> {
        T take(FileChannel channel) throws IOException;
    }

    Disk(Path path, Set<FileMode> modes) {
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
        use(
                "resize",
                file -> bytes > file.size() ? file.write(ByteBuffer.allocate(1), bytes - 1) : file.truncate(bytes));
    }

    /** Writing is the one portable way to make the file system find the room, in holes too. */
    void reserve(long bytes) {
        try (FileChannel reader = FileChannel.open(path)) {
            for (long offset = 0; offset < bytes; offset += ZEROS_BYTES) {
                ByteBuffer piece = ByteBuffer.allocate((int) Math.min(ZEROS_BYTES, bytes - offset));
                readFully(reader, piece, offset);
                write(offset, piece.clear());
            }
        } catch (IOException e) {
            throw failure("preallocate", path, e);
        }
    }

    void force() {
        use("sync", file -> {
            file.force(false);
            return file;
        });
    }

    /** Fills an array with the bytes of the runs. Those beyond the end of the file stay as they are. */
    void read(Runs runs, byte[] packed) {
        long lowest = runs.lowest();
        long span = runs.end() - lowest;
        boolean sieved = runs.count() > 1 && span <= Math.min(MOST_SIEVED, runs.bytes() + SIEVED_GAP * runs.count());
        byte[] whole = new byte[sieved ? (int) span : 0];
        read(lowest, ByteBuffer.wrap(whole));
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            if (sieved) {
                System.arraycopy(whole, (int) (runs.offset(run) - lowest), packed, at, runs.length(run));
            } else {
                read(runs.offset(run), ByteBuffer.wrap(packed, at, runs.length(run)));
            }
        }
    }

    /** Writes the runs alone, since the gaps between them may be another rank's. */
    void write(Runs runs, byte[] packed) {
        for (int run = 0, at = 0; run < runs.count(); at += runs.length(run++)) {
            write(runs.offset(run), ByteBuffer.wrap(packed, at, runs.length(run)));
        }
    }

    void write(long offset, ByteBuffer data) {
        use("write to", file -> {
            ByteBuffer rest = data.slice();
            while (rest.hasRemaining()) {
                file.write(rest, offset + rest.position());
            }
            return rest;
        });
    }

    private void read(long offset, ByteBuffer buffer) {
        use("read", file -> readFully(file, buffer.slice(), offset));
    }

    private static boolean readFully(FileChannel file, ByteBuffer buffer, long offset) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, offset + buffer.position()) < 0) {
                return false;
            }
        }
        return true;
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
            channel = FileChannel.open(path, options);
        }
        return channel;
    }

    /** The JDK tells most errors apart only by the system's text. */
    private static WeftException failure(String verb, Path path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "No such file or directory";
            case FileAlreadyExistsException _ -> "File exists";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException other when other.getReason() != null -> other.getReason();
            default -> Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
        ErrorClass errorClass = switch (reason) {
            case "No such file or directory" -> ErrorClass.NO_SUCH_FILE;
            case "File exists" -> ErrorClass.FILE_EXISTS;
            case "Permission denied", "Operation not permitted" -> ErrorClass.ACCESS;
            case "Read-only file system" -> ErrorClass.READ_ONLY;
            case "No space left on device", "Disk quota exceeded" -> ErrorClass.NO_SPACE;
            case "File name too long", "Not a directory", "Is a directory" -> ErrorClass.BAD_FILE;
            default -> ErrorClass.IO;
        };
        return new WeftException(errorClass, "cannot " + verb + " " + path + ": " + reason, cause);
    }
}
