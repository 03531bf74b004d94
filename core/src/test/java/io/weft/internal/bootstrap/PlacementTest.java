package io.weft.internal.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void theListStartsAgainWhileRanksAreLeft() {
        assertThat(Placement.parse("(vector,(0,2,1),(2,1,3))").places(7)).containsExactly(0, 1, 2, 2, 2, 0, 1);
    }

    @Test
    void hydrasShortFormsAreRead() {
        assertThat(Placement.parse("(vector,(0,1,2),1)").places(3)).containsExactly(0, 0, 1);
        assertThat(Placement.parse("(vector,[(0,2,2),2]x2,3x2)").places(12))
                .containsExactly(0, 0, 1, 1, 2, 0, 0, 1, 1, 2, 3, 3);
        for (String unknown : List.of("(vector,(0,1,2),{1})", "(vector,[1)", "(vector,1])", "(vector)")) {
            assertThatIllegalArgumentException().isThrownBy(() -> Placement.parse(unknown));
        }
    }

    @Test
    void anyPlacementSurvivesItsText() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            int[] places = random.ints(random.nextInt(1, 12), 0, 3).toArray();
            assertThat(Placement.parse(Placement.of(places).toString()).places(places.length))
                    .isEqualTo(places);
        }
    }

    @Test
    void aRegularPlacementIsShortAtAnySize() {
        assertThat(Placement.of(
                        IntStream.range(0, 65_536).map(rank -> rank / 32).toArray()))
                .hasToString("(vector,(0,2048,32))");
        assertThat(Placement.of(
                        IntStream.range(0, 65_536).map(rank -> rank % 64).toArray()))
                .hasToString("(vector,(0,64,1))");
    }
}
