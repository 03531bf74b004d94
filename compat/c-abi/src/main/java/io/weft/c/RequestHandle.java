package io.weft.c;

import io.weft.WeftException;
import io.weft.memory.ElementType;
import io.weft.mpi.PersistentRequest;
import io.weft.mpi.Request;
import io.weft.mpi.Status;
import org.jspecify.annotations.Nullable;

/** A request. */
class RequestHandle extends Handle {
    final Request request;

    /** Whose error handler gets its failure. */
    final Holder subject;

    /** Whether C has yet to learn of its end, which the engine may have reported already. */
    boolean active;

    private ElementType expected = ElementType.BYTE;
    private @Nullable Comm used;

    RequestHandle(Request request, Holder subject) {
        this.request = request;
        this.subject = subject;
        this.active = !(request instanceof PersistentRequest);
    }

    static RequestHandle of(long number) {
        return find(number, RequestHandle.class, Abi.ERR_REQUEST, "request");
    }

    /** Returns null for the null handle too. */
    static @Nullable RequestHandle ifActive(long number) {
        RequestHandle pending = number == Abi.REQUEST_NULL ? null : of(number);
        return pending != null && pending.active ? pending : null;
    }

    /** Keeps a communicator open for as long as this lives. */
    final RequestHandle using(Comm comm) {
        comm.use();
        used = comm;
        return this;
    }

    final RequestHandle expecting(ElementType elements) {
        expected = elements;
        return this;
    }

    final void start() {
        if (!(request instanceof PersistentRequest persistent)) {
            throw new Failure(Abi.ERR_REQUEST, "the request is not persistent").in(subject);
        }
        try {
            persistent.start();
        } catch (WeftException e) {
            throw Failure.of(e).in(subject);
        }
        active = true;
    }

    /** Tells whether it has ended, well or not. It stays active. */
    final boolean hasEnded() {
        try {
            return request.peek().isPresent();
        } catch (WeftException e) {
            return true;
        }
    }

    /** Gives the status of one that has ended, or throws its failure. It stays active. */
    final void inspect(long status) {
        try {
            describe(request.peek().orElseThrow(), status);
        } catch (RuntimeException e) {
            Statuses.storeIfTruncated(e, status);
            throw Failure.of(e).in(subject);
        }
    }

    /** Waits for the end, and frees it unless it is persistent. Its handle lies at an index of an array. */
    final void complete(Cell handles, int index, long status) {
        try {
            try {
                describe(request.await(), status);
            } finally {
                active = request.isActive();
                if (!active && !(request instanceof PersistentRequest)) {
                    handles.set(index, Abi.REQUEST_NULL);
                    dispose();
                }
            }
        } catch (RuntimeException e) {
            Statuses.storeIfTruncated(e, status);
            throw Failure.of(e).in(subject);
        }
    }

    void describe(Status outcome, long status) {
        Statuses.storeReceived(outcome, expected, status);
    }

    void cancel() {
        request.requestCancel();
    }

    /** Lets it go on unwatched. */
    void abandon() {
        request.free();
        dispose();
    }

    void dispose() {
        release();
        if (used != null) {
            used.unuse();
        }
    }
}
