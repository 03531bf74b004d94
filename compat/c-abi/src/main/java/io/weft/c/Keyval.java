package io.weft.c;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.OptionalLong;

/** The key of an attribute, with its callbacks. Each value holds a reference, since those get the key's number. */
final class Keyval extends Handle {
    private final Class<? extends Holder> kind;
    private final long copier;
    private final long deleter;
    private final long state;
    private volatile boolean freed;

    Keyval(Class<? extends Holder> kind, long copier, long deleter, long state) {
        this.kind = kind;
        this.copier = copier;
        this.deleter = deleter;
        this.state = state;
    }

    static Keyval of(long number) {
        return find(number, Keyval.class, Abi.ERR_KEYVAL, "key of the program's");
    }

    static Keyval of(long number, Holder holder) {
        Keyval key = of(number);
        if (!key.kind.isInstance(holder)) {
            throw new Failure(Abi.ERR_KEYVAL, "the key was made for another kind of object");
        }
        return key;
    }

    void free(Cell variable) {
        if (!freed) {
            freed = true;
            release();
        }
        variable.set(Abi.KEYVAL_INVALID);
    }

    OptionalLong copy(Holder original, long value) {
        if (copier == Abi.COMM_NULL_COPY_FN || copier == Abi.COMM_DUP_FN) {
            return copier == Abi.COMM_DUP_FN ? OptionalLong.of(value) : OptionalLong.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            Cell copy = Cell.ofLongs(arena.allocate(ValueLayout.JAVA_LONG).address());
            Cell flag = Cell.ofInts(arena.allocate(ValueLayout.JAVA_INT).address());
            C.callBack(copier, original.number(), number(), state, value, copy.address(), flag.address());
            return flag.get() != 0 ? OptionalLong.of(copy.get()) : OptionalLong.empty();
        }
    }

    void delete(Holder holder, long value) {
        if (deleter != Abi.COMM_NULL_DELETE_FN) {
            C.callBack(deleter, holder.number(), number(), value, state);
        }
    }
}
