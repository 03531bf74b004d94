package io.weft.cli.hosts;

import io.weft.internal.bootstrap.launcher.Packer;
import io.weft.internal.bootstrap.launcher.Unpacker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The processors of a host that a job may use, and the objects that they form. Objects are counted from 0 in hwloc's logical order.
 *
 * @param processors in that order
 * @param quota how many processors' worth of time the job may use
 */
public record Topology(List<Processor> processors, int quota) {
    /** A hardware thread, with a number for its object of each {@link Level}. The last is the system's number for itself. */
    public record Processor(List<Integer> objects) {
        @SuppressWarnings("EnumOrdinal")
        int object(Level level) {
            return objects.get(level.ordinal());
        }

        int number() {
            return objects.getLast();
        }
    }

    public Topology {
        List<Processor> sorted = new ArrayList<>(processors);
        // The number of an object is that of its first processor, so sorting by them keeps each object together.
        sorted.sort(Comparator.comparing(
                processor ->
                        processor.objects.stream().mapToInt(Integer::intValue).toArray(),
                Arrays::compare));
        processors = List.copyOf(sorted);
    }

    /** Returns each object of a level as the numbers of its processors. */
    List<List<Integer>> objects(Level level) {
        Map<Integer, List<Integer>> objects = new LinkedHashMap<>();
        for (Processor processor : processors) {
            objects.computeIfAbsent(processor.object(level), _ -> new ArrayList<>())
                    .add(processor.number());
        }
        return List.copyOf(objects.values());
    }

    /** Returns for each processor's number the position of its object of a level. */
    Map<Integer, Integer> positions(Level level) {
        Map<Integer, Integer> positions = new HashMap<>();
        List<List<Integer>> objects = objects(level);
        for (int position = 0; position < objects.size(); position++) {
            for (int number : objects.get(position)) {
                positions.put(number, position);
            }
        }
        return positions;
    }

    Topology only(List<Integer> numbers) {
        return new Topology(
                processors.stream()
                        .filter(each -> numbers.contains(each.number()))
                        .toList(),
                quota);
    }

    /** Says where some processors lie, as in {@code cores 0,1 (processors 0,8,1,9)}. */
    public String describe(List<Integer> numbers) {
        Map<Integer, Integer> positions = positions(Level.CORE);
        List<Integer> cores = numbers.stream().map(positions::get).distinct().toList();
        return (cores.size() == 1 ? "core " : "cores ") + Ranges.format(cores) + " (processors "
                + Ranges.format(numbers) + ")";
    }

    public String describe() {
        return objects(Level.SOCKET).size() + " sockets, " + objects(Level.NUMA).size() + " NUMA nodes, "
                + objects(Level.CORE).size() + " cores, " + processors.size() + " hardware threads";
    }

    public byte[] encode() {
        Packer out = new Packer().add(quota, processors.size());
        processors.forEach(processor -> out.add(processor.objects.toArray()));
        return out.toBytes();
    }

    public static Topology decode(byte[] bytes) throws IOException {
        Unpacker in = new Unpacker(bytes);
        int quota = in.readInt(1, Integer.MAX_VALUE);
        List<Processor> processors = in.readList(_ -> {
            List<Integer> objects = new ArrayList<>();
            while (objects.size() < Level.values().length) {
                objects.add(in.readInt(0, Ranges.LARGEST));
            }
            return new Processor(objects);
        });
        if (processors.isEmpty()) {
            throw new IOException("a host has no processor");
        }
        return new Topology(processors, quota);
    }
}
