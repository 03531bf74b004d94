package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weft.junit.MpiTest;
import io.weft.memory.Op;
import io.weft.mpi.Communicator;

class SumTest {
    record Pair(int ones, int twos) {}

    @MpiTest(ranks = 3)
    void everyRankGetsTheSum(Communicator world) {
        assertEquals(new Pair(3, 6), world.allReduce(new Pair(1, 2), Op.SUM));
    }
}
