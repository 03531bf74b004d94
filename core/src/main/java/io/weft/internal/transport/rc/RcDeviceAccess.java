package io.weft.internal.transport.rc;

import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_FENCE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_SEND_INLINE;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_ATOMIC_CMP_AND_SWP;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_ATOMIC_FETCH_AND_ADD;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_RDMA_READ;
import static io.weft.internal.transport.verbs.VerbsHeader.IBV_WR_RDMA_WRITE;
import static java.util.Objects.requireNonNull;

import io.weft.internal.buffer.Span;
import io.weft.internal.transport.DeviceAccess;
import io.weft.internal.transport.verbs.Slot;
import io.weft.internal.transport.verbs.WorkRequest;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The RDMA operations on one peer's memory, on a queue pair that is made on first use and again after the peer has refused one. Puts
 * and gets go in pieces through registered slots, so the program's buffers are touched only by its rank.
 */
final class RcDeviceAccess implements DeviceAccess, RcInterface.CompletionHandler {
    private final RcLinks links;
    private final RcInterface iface;
    private final RcLink link;

    /** In the order of their pieces, which is that of their completions. */
    private final Queue<Access> unfinished = new ArrayDeque<>(1);

    private final Queue<Access> unposted = new ArrayDeque<>(1);
    private final Queue<Slot> completed = new ArrayDeque<>(1);
    private RcInterface.@Nullable Pair pair;
    private boolean connected;
    private int outstanding;
    private int outstandingReads;

    /** Whether the accesses so far are to be refused, and whether all later ones are. */
    private boolean refused;

    private boolean unusable;

    private static final class Access {
        final int opcode;
        final long address;
        final long key;
        final Outcome outcome;
        Span span = new Span();
        long operand;
        long swap;

        /** The program's own memory, if it is registered and takes the slots' place. */
        long localAddress;

        int localKey;
        long bytes;
        long posted;
        long done;
        boolean broken;

        Access(int opcode, long address, long key, long bytes, Outcome outcome) {
            this.opcode = opcode;
            this.address = address;
            this.key = key;
            this.bytes = bytes;
            this.outcome = outcome;
        }

        boolean isAtomic() {
            return opcode != IBV_WR_RDMA_WRITE && opcode != IBV_WR_RDMA_READ;
        }
    }

    RcDeviceAccess(RcLinks links, RcLink link) {
        this.links = links;
        this.iface = links.iface;
        this.link = link;
    }

    boolean isUsable() {
        return !unusable;
    }

    @Override
    public void put(long address, long key, Span data, Outcome outcome) {
        copy(new Access(IBV_WR_RDMA_WRITE, address, key, data.bytes(), outcome), data);
    }

    @Override
    public void get(long address, long key, Span buffer, Outcome outcome) {
        copy(new Access(IBV_WR_RDMA_READ, address, key, buffer.bytes(), outcome), buffer);
    }

    @Override
    public void add(long address, long key, long amount, Outcome outcome) {
        update(new Access(IBV_WR_ATOMIC_FETCH_AND_ADD, address, key, Long.BYTES, outcome), amount, 0);
    }

    @Override
    public void compareAndSwap(long address, long key, long expected, long value, Outcome outcome) {
        update(new Access(IBV_WR_ATOMIC_CMP_AND_SWP, address, key, Long.BYTES, outcome), expected, value);
    }

    private void copy(Access access, Span span) {
        access.span = span;
        submit(access);
    }

    private void update(Access access, long operand, long swap) {
        access.operand = operand;
        access.swap = swap;
        submit(access);
    }

    private void submit(Access access) {
        synchronized (links.ud) {
            unfinished.add(access);
            unposted.add(access);
            post();
            links.markReady(link);
        }
    }

    /** Tells whether {@link #read} may be called. If there is no pair, one is made for the next time. */
    boolean isFreeToRead() {
        requestAccessPair();
        return connected && !refused && unfinished.isEmpty() && iface.nextSlot() != null;
    }

    /** Reads into registered memory, and returns when the device has let go of it. Tells whether all has come. */
    @SuppressWarnings("ThreadPriorityCheck") // A device in software needs the processor.
    boolean read(long address, long key, long localAddress, int localKey, long bytes) {
        Access access = new Access(IBV_WR_RDMA_READ, address, key, bytes, (_, _) -> {});
        access.localAddress = localAddress;
        access.localKey = localKey;
        submit(access);
        try {
            while (!unfinished.isEmpty()) {
                links.advance();
                if (advance() == 0) {
                    Thread.yield();
                }
            }
        } finally {
            if (!unfinished.isEmpty()) {
                close();
            }
        }
        return access.done == bytes;
    }

    private void requestAccessPair() {
        RcWireup wireup = link.wireup();
        if (pair == null && wireup != null && link.isOpen() && !refused && !unusable) {
            try {
                RcInterface.Pair made = iface.newPair(this, false);
                pair = made;
                wireup.requestAccessPair(made);
            } catch (IOException e) {
                fallBackToMessages(e);
            }
        }
    }

    void onAccessReply(long identity) {
        if (pair == null || connected) {
            return;
        }
        try {
            if (identity == 0) {
                throw new IOException("a peer has no queue pair to spare");
            }
            requireNonNull(link.wireup()).connect(pair, identity, 0);
            connected = true;
            links.signalReady(link);
        } catch (IOException e) {
            fallBackToMessages(e);
        }
    }

    private void fallBackToMessages(IOException cause) {
        noteFallback(cause);
        unusable = true;
        onError("", true);
    }

    void noteFallback(IOException cause) {
        links.context
                .log()
                .notice("rc access", "rc goes on with messages in place of direct access: " + cause.getMessage());
    }

    private void post() {
        requestAccessPair();
        while (connected && outstanding < RcInterface.DEPTH && !unposted.isEmpty()) {
            Slot slot = iface.nextSlot();
            if (slot == null) {
                return;
            }
            Access access = unposted.element();
            WorkRequest request = describe(access, slot);
            if (access.posted == access.bytes) {
                unposted.remove();
            }
            if (request != null) {
                outstanding++;
                outstandingReads += access.opcode == IBV_WR_RDMA_READ ? 1 : 0;
                requireNonNull(pair).postSignalled(request);
            }
        }
    }

    /** Returns the request for the next piece, or null if the buffer is lost. */
    private @Nullable WorkRequest describe(Access access, Slot slot) {
        long position = access.posted;
        long length = pieceBytes(access, position);
        try {
            if (access.opcode == IBV_WR_RDMA_WRITE) {
                access.span.read(position, slot.memory, 0, length);
            }
        } catch (IllegalStateException | WrongThreadException e) {
            access.broken = true;
            access.bytes = position;
            return null;
        }
        access.posted += length;
        WorkRequest request = iface.device.request(access.opcode).local(slot, length);
        if (access.isAtomic()) {
            // An atomic that had overtaken a refused read would be refused with it, and then be carried out twice.
            return request.word(access.address, access.key, access.operand, access.swap)
                    .flag(outstandingReads > 0 ? IBV_SEND_FENCE : 0);
        }
        if (access.localAddress != 0) {
            request.local(access.localAddress + position, length, access.localKey);
        } else if (access.opcode == IBV_WR_RDMA_WRITE
                && length <= requireNonNull(pair).queues.inlineBytes()) {
            request.flag(IBV_SEND_INLINE);
        }
        return request.remote(access.address + position, access.key);
    }

    private long pieceBytes(Access access, long position) {
        return Math.min(
                access.bytes - position,
                access.localAddress != 0 ? iface.device.port().largestMessage() : RcInterface.PAYLOAD_BYTES);
    }

    @Override
    public void onDone(Slot slot) {
        completed.add(slot);
        links.signalReady(link);
    }

    @Override
    public void onError(String reason, boolean byPeer) {
        if (byPeer) {
            disconnect();
            refused = true;
            links.signalReady(link);
        } else {
            link.onError(reason, false);
        }
    }

    /** Only the rank calls it. It takes the completed pieces, reports the outcomes, and posts more. Returns how much it did. */
    int advance() {
        int work = 0;
        for (Access oldest = unfinished.peek();
                oldest != null && (oldest.done == oldest.bytes || !completed.isEmpty());
                oldest = unfinished.peek()) {
            long value = oldest.done < oldest.bytes ? take(oldest, completed.remove()) : 0;
            if (oldest.done == oldest.bytes) {
                unfinished.remove().outcome.onEnd(oldest.broken ? End.BROKEN_OFF : End.DONE, value);
            }
            work++;
        }
        if (refused) {
            work += refuseAll();
        }
        if (!unfinished.isEmpty()) {
            post();
            links.markReady(link);
        }
        return work;
    }

    private long take(Access access, Slot slot) {
        long length = pieceBytes(access, access.done);
        try {
            if (access.opcode == IBV_WR_RDMA_READ && access.localAddress == 0 && !access.broken) {
                access.span.write(access.done, slot.memory, 0, length);
            }
        } catch (IllegalStateException | WrongThreadException e) {
            access.broken = true;
        }
        access.done += length;
        outstanding--;
        outstandingReads -= access.opcode == IBV_WR_RDMA_READ ? 1 : 0;
        iface.release(slot);
        return Words.get(slot.memory, 0);
    }

    private int refuseAll() {
        List<Access> all = List.copyOf(unfinished);
        forgetAll();
        all.forEach(access -> access.outcome.onEnd(access.done > 0 || access.broken ? End.BROKEN_OFF : End.REFUSED, 0));
        return all.size();
    }

    private void forgetAll() {
        unfinished.clear();
        unposted.clear();
        completed.forEach(iface::release);
        completed.clear();
        outstanding = 0;
        outstandingReads = 0;
        refused = false;
    }

    private void disconnect() {
        connected = false;
        if (pair != null) {
            pair.close();
            pair = null;
        }
    }

    void close() {
        unusable = true;
        disconnect();
        forgetAll();
    }
}
