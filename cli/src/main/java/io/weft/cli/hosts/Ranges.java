package io.weft.cli.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Lists of numbers that are written as {@code 0-3,8}. */
final class Ranges {
    static final int LARGEST = 65_535;

    private Ranges() {}

    /** Throws {@link NumberFormatException} for any other text. */
    static List<Integer> parse(String list) {
        List<Integer> numbers = new ArrayList<>();
        for (String range : list.strip().split(",", -1)) {
            String[] ends = range.split("-", 2);
            int first = Integer.parseUnsignedInt(ends[0]);
            int last = Integer.parseUnsignedInt(ends[ends.length - 1]);
            if (first < 0 || last < first || last > LARGEST || numbers.size() > LARGEST) {
                throw new NumberFormatException(range);
            }
            for (int number = first; number <= last; number++) {
                numbers.add(number);
            }
        }
        return numbers;
    }

    static String format(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
