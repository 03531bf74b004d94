package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.UnexpectedMessage;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The byte stream to and from one peer. It is sent in pieces, as tagged messages in a separate context. */
final class ByteStream {
    private static final int PIECE_BYTES = 64 * 1024;
    private static final long END = -1;

    private final Connection connection;
    private final WorkerCore core;
    private final OrderedMessages inlet;
    private final Queue<Read> reads = new ArrayDeque<>(1);

    /** Pieces that have been taken from the {@link OrderedMessages} and not yet read in full. */
    private final Deque<ByteBuffer> unread = new ArrayDeque<>(1);

    private final Span window = new Span();
    private boolean ended;

    /** Why the stream has ended, unless the peer closed it normally. */
    private Completion.@Nullable Failure failure;

    private final class Read extends InputOperation<Long> {
        final Span buffer;
        final long itemBytes;
        long filled;

        Read(Span buffer, long itemBytes) {
            super(ByteStream.this.core, "read");
            this.buffer = buffer.snapshot();
            this.itemBytes = itemBytes;
        }

        boolean hasEnough() {
            return filled == buffer.bytes() || (filled > 0 && filled % itemBytes == 0);
        }

        @Override
        boolean isForAnyEndpoint() {
            return false;
        }

        /** Puts the bytes that were read so far back into the stream. */
        @Override
        boolean tryWithdrawing() {
            List<ByteBuffer> pieces = new ArrayList<>();
            try {
                for (long done = 0; done < filled; done += PIECE_BYTES) {
                    ByteBuffer piece = ByteBuffer.allocate((int) Math.min(PIECE_BYTES, filled - done));
                    buffer.read(done, MemorySegment.ofBuffer(piece), 0, piece.capacity());
                    pieces.add(piece);
                }
            } catch (IllegalStateException | WrongThreadException unreadable) {
                return false;
            }
            pieces.reversed().forEach(unread::addFirst);
            filled = 0;
            reads.remove(this);
            connection.schedule();
            return true;
        }

        @Override
        void repost() {
            reads.add(this);
            if (advance()) {
                connection.schedule();
            }
        }
    }

    ByteStream(WorkerCore core, Connection connection) {
        this.connection = connection;
        this.core = core;
        this.inlet = new OrderedMessages(core.engine, connection, PIECE_BYTES);
    }

    Operation<Void> write(Span data) {
        if (!connection.takesSends()) {
            return connection.refusal("write");
        }
        SendOperation sending = new SendOperation(core, "write", connection, true);
        for (long done = 0; done < data.bytes(); done += PIECE_BYTES) {
            window.wrapSlice(data, done, Math.min(PIECE_BYTES, data.bytes() - done));
            sending.add(connection.start(Connection.STREAM, 0, window, false));
        }
        window.forget();
        return sending.seal();
    }

    Operation<Long> read(Span buffer, long itemBytes) {
        Read read = new Read(buffer, itemBytes);
        read.repost();
        return read;
    }

    void add(UnexpectedMessage arrival) {
        inlet.add(arrival);
    }

    boolean isReadable() {
        return reads.isEmpty() && !(unread.isEmpty() && inlet.isEmpty());
    }

    /** Gives what has arrived to a new stream. */
    void moveTo(ByteStream other) {
        other.unread.addAll(unread);
        unread.clear();
        inlet.moveTo(other.inlet);
    }

    /** Serves the reads, and tells whether one waits for a piece that is still coming in. */
    boolean advance() {
        for (Read read = reads.peek(); read != null; read = reads.peek()) {
            try {
                fill(read);
            } catch (IllegalStateException | WrongThreadException e) {
                read.end(null, Operation.lostBuffer(e));
            }
            if (read.hasEnough()) {
                read.end(read.filled, null);
            } else if (ended) {
                read.end(read.filled == 0 ? END : read.filled, failure);
            }
            if (!read.hasEnded()) {
                return !inlet.isEmpty();
            }
            reads.remove();
        }
        return false;
    }

    private void fill(Read read) {
        while (read.filled < read.buffer.bytes()) {
            window.wrapSlice(read.buffer, read.filled, read.buffer.bytes() - read.filled);
            long moved = unread.isEmpty() ? inlet.tryMoving(window) : -1;
            if (moved < 0 && unread.isEmpty() && !tryTakingPiece()) {
                break;
            }
            read.filled += moved >= 0 ? moved : copyUnread();
        }
        window.forget();
    }

    private boolean tryTakingPiece() {
        byte[] piece = inlet.next();
        return piece != null && unread.add(ByteBuffer.wrap(piece));
    }

    private int copyUnread() {
        ByteBuffer piece = unread.element();
        int length = (int) Math.min(piece.remaining(), window.bytes());
        window.write(0, MemorySegment.ofBuffer(piece), 0, length);
        if (!piece.position(piece.position() + length).hasRemaining()) {
            unread.remove();
        }
        return length;
    }

    /** Data that has arrived can still be read. It stops counting against the budget, since the program may never read it. */
    void end(Completion.@Nullable Failure cause) {
        boolean more = true;
        while (more) {
            more = tryTakingPiece();
        }
        failure = cause != null || inlet.isEmpty()
                ? cause
                : new Completion.Failure(ErrorClass.PEER_FAILED, connection + " closed in the middle of a write");
        ended = true;
        inlet.discardRest();
        advance();
    }
}
