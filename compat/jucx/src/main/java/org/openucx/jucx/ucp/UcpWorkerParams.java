package org.openucx.jucx.ucp;

import java.nio.ByteBuffer;
import org.openucx.jucx.UcxParams;
import org.openucx.jucx.UcxUtils;

/** The parameters of a worker. */
public class UcpWorkerParams extends UcxParams {
    long clientId;
    int epoll = -1;
    long userData;
    boolean edgeTriggered;

    /** Makes the defaults. */
    public UcpWorkerParams() {}

    @Override
    public UcpWorkerParams clear() {
        super.clear();
        clientId = 0;
        epoll = -1;
        userData = 0;
        edgeTriggered = false;
        return this;
    }

    /** Sets the id that its endpoints can show to a listener. */
    public UcpWorkerParams setClientId(long clientId) {
        this.clientId = clientId;
        return this;
    }

    /** Has its events show in an epoll set. */
    public UcpWorkerParams setEventFD(int eventFD) {
        epoll = eventFD;
        return this;
    }

    /** Sets the direct buffer whose address comes with those events. */
    public UcpWorkerParams setUserData(ByteBuffer userData) {
        this.userData = UcxUtils.getAddress(userData);
        return this;
    }

    /** Makes those events edge-triggered. */
    public UcpWorkerParams requestWakeupEdge() {
        edgeTriggered = true;
        return this;
    }

    /** Changes nothing, since any thread may use a worker. */
    public UcpWorkerParams requestThreadSafety() {
        return this;
    }

    /** Is a hint that Weft does not need. */
    public UcpWorkerParams setCpu(int cpuNum) {
        return this;
    }

    /** Asks to be woken for puts and gets. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupRMA() {
        return this;
    }

    /** Asks to be woken for atomics. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupAMO() {
        return this;
    }

    /** Asks to be woken for tagged sends. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupTagSend() {
        return this;
    }

    /** Asks to be woken for tagged receives. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupTagRecv() {
        return this;
    }

    /** Asks to be woken for what it sends. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupTX() {
        return this;
    }

    /** Asks to be woken for what it receives. Every worker is woken for all events. */
    public UcpWorkerParams requestWakeupRX() {
        return this;
    }
}
