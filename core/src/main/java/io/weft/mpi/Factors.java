package io.weft.mpi;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes a number as a product of factors that are as equal as can be. */
final class Factors {
    private final int[] divisors;
    private final int[] current;
    private int[] best;

    private Factors(int number, int count) {
        this.divisors = IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(d -> number % d == 0)
                .flatMap(d -> IntStream.of(d, number / d))
                .distinct()
                .sorted()
                .toArray();
        this.current = new int[count];
        this.best = IntStream.range(0, count).map(i -> i == 0 ? number : 1).toArray();
    }

    /** Returns the factors, largest first, that have the least spread. Like MPICH, it breaks ties by the largest small ones. */
    static List<Integer> balanced(int number, int count) {
        Factors factors = new Factors(number, count);
        if (count > 0) {
            factors.search(0, number, number);
        }
        return Arrays.stream(factors.best).boxed().toList();
    }

    private void search(int index, int left, int largest) {
        if (left == 1) {
            Arrays.fill(current, index, current.length, 1);
            best = isCurrentBetter() ? current.clone() : best;
            return;
        }
        for (int divisor : divisors) {
            if (divisor > largest || index == current.length || (index > 0 && current[0] - largest > spread(best))) {
                return;
            }
            if (divisor > 1 && left % divisor == 0 && Math.pow(divisor, current.length - index) >= left) {
                current[index] = divisor;
                search(index + 1, left / divisor, divisor);
            }
        }
    }

    private boolean isCurrentBetter() {
        if (spread(current) != spread(best)) {
            return spread(current) < spread(best);
        }
        int index = current.length - 1;
        while (index > 0 && current[index] == best[index]) {
            index--;
        }
        return current[index] > best[index];
    }

    private static int spread(int[] factors) {
        return factors[0] - factors[factors.length - 1];
    }
}
