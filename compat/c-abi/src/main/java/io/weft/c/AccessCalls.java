package io.weft.c;

import io.weft.memory.Buf;
import io.weft.mpi.window.Target;

/** Puts, gets and accumulates. */
final class AccessCalls {
    /** The items of a target. */
    record Remote(int rank, long displacement, long count, Type type) {
        Target target() {
            return Target.at(rank, displacement).as(type.datatype, count);
        }

        Buf view(Region own) {
            return rank == Abi.PROC_NULL ? Buf.EMPTY : own.buf();
        }

        RequestHandle completion(Win win) {
            return new RequestHandle(win.window.flushAsync(rank), win);
        }
    }

    private AccessCalls() {}

    static void put(Region data, Remote remote, Win win) {
        win.window.put(remote.view(data), remote.target());
    }

    static void get(Region buffer, Remote remote, Win win) {
        win.window.get(remote.view(buffer), remote.target());
    }

    static void accumulate(Region data, Remote remote, OpHandle operator, Win win) {
        if (operator.named == NamedOp.REPLACE) {
            win.window.replace(remote.view(data), remote.target());
        } else if (operator.named != NamedOp.NO_OP) {
            win.window.accumulate(remote.view(data), remote.target(), operator.builtIn(remote.type));
        }
    }

    static void getAccumulate(Region data, Region result, Remote remote, OpHandle operator, Win win) {
        if (operator.named == NamedOp.NO_OP) {
            win.window.getAtomic(remote.view(result), remote.target());
        } else if (operator.named == NamedOp.REPLACE) {
            win.window.swap(remote.view(data), remote.view(result), remote.target());
        } else {
            win.window.getAndAccumulate(
                    remote.view(data), remote.view(result), remote.target(), operator.builtIn(remote.type));
        }
    }

    static void fetchAndOp(long data, long result, Type type, int rank, long displacement, OpHandle operator, Win win) {
        getAccumulate(
                new Region(data, 1, type.number()),
                new Region(result, 1, type.number()),
                new Remote(rank, displacement, 1, type),
                operator,
                win);
    }

    static void compareAndSwap(
            long value, long expected, long result, Type type, int rank, long displacement, Win win) {
        if (rank != Abi.PROC_NULL) {
            win.window.compareAndSwap(
                    type.at(expected, 1),
                    type.at(value, 1),
                    type.at(result, 1),
                    new Remote(rank, displacement, 1, type).target());
        }
    }

    static RequestHandle rput(Region data, Remote remote, Win win) {
        put(data, remote, win);
        return remote.completion(win);
    }

    static RequestHandle rget(Region buffer, Remote remote, Win win) {
        get(buffer, remote, win);
        return remote.completion(win);
    }

    static RequestHandle raccumulate(Region data, Remote remote, OpHandle operator, Win win) {
        accumulate(data, remote, operator, win);
        return remote.completion(win);
    }

    static RequestHandle rgetAccumulate(Region data, Region result, Remote remote, OpHandle operator, Win win) {
        getAccumulate(data, result, remote, operator, win);
        return remote.completion(win);
    }
}
