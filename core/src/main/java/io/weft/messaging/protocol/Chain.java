package io.weft.messaging.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue that links its members through themselves, and so allocates nothing. */
@SuppressWarnings({"unchecked", "ReferenceEquality"})
class Chain<T extends Envelope> {
    private @Nullable T head;
    private @Nullable T tail;

    @Nullable
    T first() {
        return head;
    }

    @Nullable
    T after(T member) {
        return (T) member.next;
    }

    void add(T member) {
        if (tail == null) {
            head = member;
        } else {
            tail.next = member;
        }
        tail = member;
    }

    @Nullable
    T poll() {
        T member = head;
        if (member != null) {
            unlink(null, member);
        }
        return member;
    }

    void addAllTo(List<T> list) {
        for (T member = head; member != null; member = after(member)) {
            list.add(member);
        }
    }

    boolean remove(T member) {
        if (head == member) {
            unlink(null, member);
            return true;
        }
        T previous = null;
        for (T current = head; current != null; current = after(current)) {
            if (current == member) {
                unlink(previous, member);
                return true;
            }
            previous = current;
        }
        return false;
    }

    private void unlink(@Nullable T previous, T member) {
        if (previous == null) {
            head = after(member);
        } else {
            previous.next = member.next;
        }
        if (member.next == null) {
            tail = previous;
        }
        member.next = null;
    }
}
