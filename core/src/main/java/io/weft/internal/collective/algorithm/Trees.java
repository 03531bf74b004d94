package io.weft.internal.collective.algorithm;

import static io.weft.internal.collective.schedule.Schedule.INPUT;
import static io.weft.internal.collective.schedule.Schedule.OUTPUT;

import io.weft.internal.collective.schedule.Partition;
import io.weft.internal.collective.schedule.Schedule;
import io.weft.internal.collective.schedule.Tree;

/** The rooted collectives along a {@link Tree}, in log n rounds. They suit short messages. */
public final class Trees {
    private Trees() {}

    public static void broadcast(Schedule schedule, int root, long bytes) {
        Tree tree = schedule.tree(root);
        if (!tree.isRoot()) {
            schedule.receive(tree.parent(), OUTPUT, bytes);
            schedule.await();
        }
        for (int i = 0; i < tree.children(); i++) {
            schedule.send(tree.child(i), OUTPUT, bytes);
        }
    }

    /** Reduces the inputs into a place at the root. */
    public static void reduce(Schedule schedule, int root, long result, long bytes) {
        Tree tree = schedule.tree(root);
        long partial = INPUT;
        if (tree.children() > 0) {
            long theirs = schedule.scratch(bytes);
            long target = tree.isRoot() ? result : schedule.scratch(bytes);
            for (int i = tree.children() - 1; i >= 0; i--) {
                schedule.receive(tree.child(i), theirs, bytes);
                schedule.await();
                schedule.reduceWith(tree.child(i), theirs, partial, target, bytes);
                partial = target;
            }
        }
        if (tree.isRoot()) {
            schedule.copy(partial, result, bytes);
        } else {
            schedule.send(tree.parent(), partial, bytes);
        }
    }

    /** Gathers the inputs into the root's output. The blocks must follow each other. */
    public static void gather(Schedule schedule, int root, Partition blocks) {
        Tree tree = schedule.tree(root);
        long base = tree.isRoot() ? OUTPUT : relay(schedule, tree, blocks, INPUT);
        schedule.copy(INPUT, base + blocks.offset(schedule.rank()), blocks.bytes(schedule.rank()));
        for (int i = tree.children() - 1; i >= 0; i--) {
            int child = tree.child(i);
            schedule.receive(child, base + blocks.offset(child), blocks.bytes(child, tree.childEnd(i)));
        }
        schedule.await();
        if (!tree.isRoot()) {
            schedule.send(tree.parent(), base + blocks.offset(tree.first()), blocks.bytes(tree.first(), tree.end()));
        }
    }

    /** Scatters from a place at the root into the outputs. The blocks must follow each other. */
    public static void scatter(Schedule schedule, int root, long source, Partition blocks) {
        Tree tree = schedule.tree(root);
        long base = tree.isRoot() ? source : relay(schedule, tree, blocks, OUTPUT);
        scatterWithin(schedule, tree, base, blocks);
        schedule.copy(base + blocks.offset(schedule.rank()), OUTPUT, blocks.bytes(schedule.rank()));
    }

    /** Brings each rank the blocks of its subtree, at their offsets from {@code base}. */
    static void scatterWithin(Schedule schedule, Tree tree, long base, Partition blocks) {
        if (!tree.isRoot()) {
            schedule.receive(tree.parent(), base + blocks.offset(tree.first()), blocks.bytes(tree.first(), tree.end()));
            schedule.await();
        }
        for (int i = 0; i < tree.children(); i++) {
            int child = tree.child(i);
            schedule.send(child, base + blocks.offset(child), blocks.bytes(child, tree.childEnd(i)));
        }
    }

    /** Returns the base of room for a subtree's blocks. A leaf needs none but its own buffer. */
    private static long relay(Schedule schedule, Tree tree, Partition blocks, long own) {
        long room = tree.children() == 0 ? own : schedule.scratch(blocks.bytes(tree.first(), tree.end()));
        return room - blocks.offset(tree.first());
    }
}
