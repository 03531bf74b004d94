package io.weft.mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.datatype.TypeSignature;
import io.weft.internal.progress.Completion;
import io.weft.internal.tag.Envelope;
import io.weft.internal.tag.Receive;
import io.weft.internal.tag.Transfer;
import io.weft.internal.tag.TruncationException;
import io.weft.internal.trace.Tracer;
import io.weft.memory.ElementType;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a finished transfer into a status or an error, and releases it. */
final class Outcomes {
    private static final int CACHE_BITS = 8;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final Rank rank;
    private final @Nullable BufferChecks bufferChecks;
    private final @Nullable Tracer tracer;

    /** A program gets the same few statuses again and again, and they are immutable. Entries come in pairs, and need no lock. */
    private final Status[] cache = new Status[2 << CACHE_BITS];

    Outcomes(Rank rank, @Nullable BufferChecks bufferChecks) {
        this.bufferChecks = bufferChecks;
        this.tracer = rank.tracer();
        this.rank = rank;
        Arrays.fill(cache, Status.EMPTY);
    }

    /** The types are those of the buffer, if the transfer is a receive. */
    Status of(Transfer transfer, ElementType type, @Nullable TypeSignature itemTypes) {
        settle(transfer, type, itemTypes);
        return transfer instanceof Receive
                ? status(transfer.tag(), transfer.size(), type, transfer.signature())
                : Status.EMPTY;
    }

    /** Releases a transfer, and throws if it failed. Its envelope stays valid until the engine's next call. */
    void settle(Transfer transfer, ElementType type, @Nullable TypeSignature itemTypes) {
        try {
            if (bufferChecks != null) {
                requireUnchanged(bufferChecks.end(transfer));
            }
            Completion.Failure failure = transfer.conclude();
            if (failure != null) {
                String call = transfer instanceof Receive ? "receive: " : "send: ";
                throw rank.error(failure.errorClass(), call + failure.message());
            }
            if (transfer instanceof Receive receive) {
                if (tracer != null) {
                    tracer.message(
                            false,
                            rank.numberOf(receive.peer().id()),
                            "",
                            receive.context(),
                            (int) receive.tag(),
                            receive.size());
                }
                requireFit(receive, type, itemTypes);
            }
        } finally {
            transfer.release();
        }
    }

    /** Tells whether a transfer has ended so that {@link #settle} would only release it. */
    boolean isPlainSuccess(Transfer transfer, ElementType type) {
        return transfer.isMet()
                && bufferChecks == null
                && tracer == null
                && transfer.conclude() == null
                && (!(transfer instanceof Receive receive)
                        || (receive.size() <= receive.capacity() && Signatures.suits(receive, type, null)));
    }

    /** Learns that nobody will ask for a transfer's outcome. */
    void disregard(Transfer transfer) {
        if (bufferChecks != null) {
            var _ = bufferChecks.end(transfer);
        }
    }

    private void requireUnchanged(Optional<String> changed) {
        if (changed.isPresent()) {
            throw rank.error(
                    ErrorClass.BUFFER, "the buffer of " + changed.get() + " was changed before the send had ended");
        }
    }

    private void requireFit(Receive receive, ElementType type, @Nullable TypeSignature itemTypes) {
        if (!Signatures.suits(receive, type, itemTypes)) {
            throw misfit(ErrorClass.TYPE, receive, type, Signatures.difference(receive, type, itemTypes));
        }
        if (receive.size() > receive.capacity()) {
            Status message = ofProbe(receive);
            String text = String.valueOf(misfit(ErrorClass.TRUNCATED, receive, type, "the message was truncated")
                    .getMessage());
            throw new TruncationException(text, message.source(), message.tag(), receive.capacity());
        }
    }

    private WeftException misfit(ErrorClass errorClass, Receive receive, ElementType type, String cause) {
        return rank.error(
                errorClass,
                "receive of " + ofProbe(receive) + " into a buffer that holds "
                        + Signatures.amount(receive.capacity(), type)
                        + ": " + cause);
    }

    Status ofProbe(Envelope message) {
        return status(message.tag(), message.size(), Signatures.typeOf(message.signature()), message.signature());
    }

    Status status(long fullTag, long size, ElementType type, int signature) {
        int source = (int) (fullTag >> Integer.SIZE);
        int tag = (int) fullTag;
        int first = 2 * (int) (((fullTag * GOLDEN_RATIO + size) * GOLDEN_RATIO) >>> (Long.SIZE - CACHE_BITS));
        for (int index = first; index < first + 2; index++) {
            Status known = cache[index];
            if (known.source == source
                    && known.tag == tag
                    && known.byteSize == size
                    && known.type == type
                    && known.signature == signature) {
                return known;
            }
        }
        Status made = new Status(source, tag, type, size, signature);
        cache[first + 1] = cache[first];
        cache[first] = made;
        return made;
    }
}
