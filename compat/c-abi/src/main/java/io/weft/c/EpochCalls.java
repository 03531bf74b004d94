package io.weft.c;

import io.weft.mpi.window.LockMode;

/** The synchronisation of windows. Assertions are only promises, and none is needed. */
final class EpochCalls {
    private EpochCalls() {}

    static void winFence(int assertions, Win win) {
        win.window.fence();
    }

    static void winPost(GroupHandle origins, int assertions, Win win) {
        win.window.post(origins.group);
    }

    static void winStart(GroupHandle targets, int assertions, Win win) {
        win.window.start(targets.group);
    }

    static void winComplete(Win win) {
        win.window.complete();
    }

    static void winWait(Win win) {
        win.window.await();
    }

    static boolean winTest(Win win) {
        return win.window.test();
    }

    static void winLock(int type, int rank, int assertions, Win win) {
        if (type != Abi.LOCK_EXCLUSIVE && type != Abi.LOCK_SHARED) {
            throw new Failure(Abi.ERR_LOCKTYPE, type + " is no type of lock");
        }
        win.window.lock(rank, type == Abi.LOCK_SHARED ? LockMode.SHARED : LockMode.EXCLUSIVE);
    }

    static void winUnlock(int rank, Win win) {
        win.window.unlock(rank);
    }

    static void winLockAll(int assertions, Win win) {
        win.window.lockAll();
    }

    static void winUnlockAll(Win win) {
        win.window.unlockAll();
    }

    static void winFlush(int rank, Win win) {
        win.window.flush(rank);
    }

    static void winFlushAll(Win win) {
        win.window.flushAll();
    }

    static void winSync(Win win) {
        win.window.sync();
    }
}
