package io.weft.internal.collective.schedule;

/**
 * One member's place in a tree of logarithmic depth. The ranks are halved again and again; the half without a leader
 * gets its first rank as one. So every subtree is a range of consecutive ranks, whatever the root: a reduction keeps
 * rank order, and a gather needs no rotation.
 *
 * <p>Every algorithm of reduce, allreduce and reduce-scatter groups its operands as {@link #middle} cuts the ranks. That is
 * why a floating-point sum has the same bits whichever of them makes it.
 */
public final class Tree {
    private final int[] childFirst = new int[Integer.SIZE];
    private final int[] childEnd = new int[Integer.SIZE];
    private int children;
    private int parent;
    private int first;
    private int end;

    /**
     * Cuts a range of at least two ranks in halves, and returns the first rank of the upper one. The ranks beyond a power of two
     * pair up at the low end, as recursive doubling needs: five are cut into {@code ((0 1) 2) (3 4)}.
     */
    public static int middle(int low, int high) {
        int half = Integer.highestOneBit(high - low) / 2;
        return Math.min(low + 2 * half, high - half);
    }

    Tree place(int member, int size, int root) {
        children = 0;
        parent = -1;
        first = 0;
        end = size;
        int low = 0;
        int high = size;
        int leader = root;
        while (high - low > 1) {
            int middle = middle(low, high);
            int otherFirst = leader < middle ? middle : low;
            int otherEnd = leader < middle ? high : middle;
            if (member == leader) {
                childFirst[children] = otherFirst;
                childEnd[children++] = otherEnd;
            } else if (member == otherFirst) {
                parent = leader;
                first = otherFirst;
                end = otherEnd;
            }
            if (member >= otherFirst && member < otherEnd) {
                leader = otherFirst;
            }
            low = member < middle ? low : middle;
            high = member < middle ? middle : high;
        }
        return this;
    }

    public boolean isRoot() {
        return parent < 0;
    }

    public int parent() {
        return parent;
    }

    /** Returns the first rank of this member's subtree. */
    public int first() {
        return first;
    }

    public int end() {
        return end;
    }

    /** Returns the number of children. They are numbered from the subtree that lies farthest away. */
    public int children() {
        return children;
    }

    /** Returns a child, which is also the first rank of its subtree. */
    public int child(int index) {
        return childFirst[index];
    }

    public int childEnd(int index) {
        return childEnd[index];
    }
}
