package io.weft.mpi;

/** How the leaders of two groups talk while the groups meet. */
record LeaderChannel(Communicator communicator, int other, int tag) {
    byte[] swap(byte[] own) {
        Request sending = communicator.sendAsync(own, other, tag);
        byte[] theirs = communicator.receiveBytes(other, tag);
        sending.await();
        return theirs;
    }
}
