package io.weft.manual;

import io.weft.cli.run.OptionTable;
import java.io.IOException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the table of docs/options.md the same as that of the launcher. */
class OptionsPageTest {
    @Test
    void theTableIsThatOfTheCode() throws IOException {
        ManualTable.assertHolds(
                "docs/options.md",
                "OptionsPageTest writes this table.",
                OptionTable.rows().stream()
                        .map(OptionsPageTest::row)
                        .collect(Collectors.joining("\n", "| Option | Value | What Weft does |\n|---|---|---|\n", "")));
    }

    private static String row(OptionTable.Row row) {
        String effect = switch (row.treatment()) {
            case ACTED_ON -> row.text().replace("*", "\\*");
            case REWRITTEN -> "Is `" + row.text().replace("$1", row.parameters()) + "`.";
            case ACCEPTED -> "Accepted, with no effect.";
            case REFUSED -> "Refused: " + row.text() + ".";
        };
        String value = row.arity() == 0 ? "" : "`" + row.parameters().replace("|", "\\|") + "` ";
        return "| `" + row.names().replace(" ", "`, `") + "` | " + value + "| " + effect + " |";
    }
}
