package io.weft.collective.schedule;

/**
 * One member's place in a tree of logarithmic depth. The ranks are halved again and again; the half without a leader
 * gets its first rank as one. So every subtree is a range of consecutive ranks, whatever the root: a reduction keeps
 * rank order, and a gather needs no rotation.
 */
public final class Tree {
    private final int[] childFirst = new int[Integer.SIZE];
    private final int[] childEnd = new int[Integer.SIZE];
    private int children;
    private int parent;
    private int first;
    private int end;

    Tree place(int member, int size, int root) {
        children = 0;
        parent = -1;
        first = 0;
        end = size;
        int low = 0;
        int high = size;
        int leader = root;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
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

    /** Returns the number of children. They are numbered from the largest subtree, which lies farthest away. */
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
