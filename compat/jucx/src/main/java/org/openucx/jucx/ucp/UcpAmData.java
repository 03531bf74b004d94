package org.openucx.jucx.ucp;

import io.weft.internal.ucp.UcxActiveMessage;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxCallback;
import org.openucx.jucx.UcxException;

/** The data of an active message. It lasts until the handler returns, or until it is received or closed if that keeps it. */
public class UcpAmData implements Closeable {
    private final UcpWorker worker;
    private final UcxActiveMessage message;

    UcpAmData(UcpWorker worker, UcxActiveMessage message) {
        this.worker = worker;
        this.message = message;
    }

    /** Tells whether the data is here. Otherwise {@link #receive} fetches it. */
    public boolean isDataValid() {
        return (getFlags() & UcxActiveMessage.HAS_DATA) != 0;
    }

    /** Tells whether the handler may keep the data, which it may whenever that is here. */
    public boolean canPersist() {
        return isDataValid();
    }

    /** Returns the {@code UCP_AM_RECV_ATTR} bits. */
    public long getFlags() {
        return message.attributes();
    }

    /** Returns where the data lies. It throws unless {@link #isDataValid}. */
    public long getDataAddress() {
        if (!isDataValid()) {
            throw new UcxException("the data is still with its sender; call receive");
        }
        return message.address;
    }

    /** Returns the size of the data in bytes. */
    public long getLength() {
        return message.bytes;
    }

    /** Returns what {@code recvAmDataNonBlocking} takes. */
    public long getDataHandle() {
        return message.address;
    }

    /** Starts to receive the data at an address. */
    public UcpRequest receive(long resultAddress, @Nullable UcxCallback callback) {
        return worker.recvAmDataNonBlocking(message.address, resultAddress, message.bytes, callback, null);
    }

    /** Frees it, unless it has been received or freed. */
    @Override
    public void close() throws IOException {
        if (message.isHeld()) {
            worker.amDataRelease(message.address);
        }
    }

    @Override
    public String toString() {
        return "UcpAmData(" + message.bytes + " bytes, " + (isDataValid() ? "here" : "with the sender") + ")";
    }
}
