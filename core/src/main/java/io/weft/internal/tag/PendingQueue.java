package io.weft.internal.tag;

import io.weft.internal.buffer.Span;
import io.weft.internal.progress.Completion;
import io.weft.internal.transport.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** What waits for room on the link to one peer. Sends keep their order; control frames pass them. */
final class PendingQueue {
    /** Bounds one turn, so that the engine also reads, and sees a throttle, while a long queue drains. */
    private static final int SENDS_PER_TURN = 32;

    private final TagEngine engine;
    private final Peer peer;
    private final Queue<Send> sends = new ArrayDeque<>(1);
    private final Queue<Control> controls = new ArrayDeque<>(1);

    /** The engine's own control frames during a hold. The link may yet change, and the peer reads only the new one. */
    private final List<Control> postponed = new ArrayList<>(0);

    boolean listed;
    private boolean held;

    private record Control(int kind, long a, long b, long c, Span payload) {
        boolean trySend(Link link) {
            return link.trySend(kind, a, b, c, payload, 0, (int) payload.bytes());
        }
    }

    PendingQueue(TagEngine engine, Peer peer) {
        this.engine = engine;
        this.peer = peer;
    }

    /** Tells whether a send may go straight to the link. */
    boolean isClear() {
        return !(listed || held);
    }

    boolean isHeld() {
        return held;
    }

    boolean isListed() {
        return listed;
    }

    /** Keeps all back but the frames of a handshake. */
    void hold(boolean newHeld) {
        held = newHeld;
        if (!held) {
            controls.addAll(postponed);
            postponed.clear();
            if (!controls.isEmpty() || sends.peek() != null) {
                list();
            }
        }
    }

    void addSendsTo(List<Send> all) {
        all.addAll(sends);
    }

    boolean withdraw(Send send) {
        return sends.remove(send);
    }

    void add(Send send) {
        Link link = peer.link();
        if (link == null) {
            send.fail(peer.failure());
        } else if (held) {
            sends.add(send);
        } else if (listed || !send.pump(peer, link)) {
            sends.add(send);
            list();
        }
    }

    void control(int kind, long a, long b, long c) {
        if (held) {
            postponed.add(new Control(kind, a, b, c, engine.nothing));
        } else {
            control(kind, a, b, c, engine.nothing);
        }
    }

    /** Passes a hold too. The payload is kept until it has been sent, and fits in one frame. */
    void control(int kind, long a, long b, long c, Span payload) {
        Link link = peer.link();
        if (link != null
                && (!controls.isEmpty()
                        || !peer.counters.count(link.trySend(kind, a, b, c, payload, 0, (int) payload.bytes())))) {
            controls.add(new Control(kind, a, b, c, payload));
            list();
        }
    }

    private void list() {
        if (!listed) {
            listed = true;
            engine.backlog.add(this);
        }
    }

    /** Sends what the link takes now, and returns a positive number if it took anything. */
    int pump() {
        Link link = peer.link();
        int work = link == null ? 0 : pumpControls(link) + (held ? 0 : pumpSends(link));
        listed = !controls.isEmpty() || (!held && sends.peek() != null);
        return work;
    }

    private int pumpControls(Link link) {
        int work = 0;
        for (Control next = controls.peek(); next != null; next = controls.peek()) {
            if (!peer.counters.count(next.trySend(link))) {
                break;
            }
            controls.remove();
            work++;
        }
        return work;
    }

    private int pumpSends(Link link) {
        int work = 0;
        for (Send send = sends.peek(); send != null && work < SENDS_PER_TURN; send = sends.peek()) {
            long before = send.position;
            if (!send.pump(peer, link)) {
                return (send.position == before ? work : work + 1) + (send.waitsForOwner ? pumpPieces(link) : 0);
            }
            sends.poll();
            work++;
        }
        return work;
    }

    /** Accesses to remote memory must go on while the program computes, and need no order with its messages. */
    private int pumpPieces(Link link) {
        int work = 0;
        for (Send send : List.copyOf(sends)) {
            if (send.phase == Send.Phase.PIECES) {
                if (!send.pump(peer, link)) {
                    break;
                }
                sends.remove(send);
                work++;
            }
        }
        return work;
    }

    void breakOff(Completion.Failure failure) {
        controls.clear();
        postponed.clear();
        for (Send send = sends.poll(); send != null; send = sends.poll()) {
            send.fail(failure);
        }
    }
}
