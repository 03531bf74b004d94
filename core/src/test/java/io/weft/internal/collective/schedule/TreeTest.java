package io.weft.internal.collective.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 8, 9, 100, 1280})
    void everyRankIsReachedOnceInLogarithmicDepth(int size) {
        for (int root : new int[] {0, size / 3, size - 1}) {
            List<Integer> reached = new ArrayList<>();
            int depth = visit(size, root, root, reached);
            assertThat(reached.stream().sorted().toList())
                    .isEqualTo(IntStream.range(0, size).boxed().toList());
            assertThat(1 << depth).isLessThan(2 * size);
        }
    }

    private static int visit(int size, int root, int member, List<Integer> reached) {
        Tree tree = new Tree().place(member, size, root);
        int before = reached.size();
        reached.add(member);
        int depth = 0;
        for (int i = 0; i < tree.children(); i++) {
            assertThat(new Tree().place(tree.child(i), size, root).parent()).isEqualTo(member);
            depth = Math.max(depth, 1 + visit(size, root, tree.child(i), reached));
        }
        assertThat(reached.subList(before, reached.size()))
                .hasSize(tree.end() - tree.first())
                .allMatch(rank -> rank >= tree.first() && rank < tree.end());
        return depth;
    }
}
