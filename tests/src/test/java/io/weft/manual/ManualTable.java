package io.weft.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A table of the manual that is made from the code. With {@code -Dmanual.write} it is written. */
final class ManualTable {
    private ManualTable() {}

    /** The table follows a comment and ends before an empty line. */
    static void assertHolds(String name, String comment, String table) throws IOException {
        Path file = Command.ROOT.resolve(name);
        String page = Files.readString(file);
        String mark = "<!-- " + comment + " -->\n\n";
        assertThat(page).contains(mark);
        int start = page.indexOf(mark) + mark.length();
        String wanted = page.substring(0, start) + table + page.substring(page.indexOf("\n\n", start));
        if (Boolean.getBoolean("manual.write")) {
            Files.writeString(file, wanted);
        }
        assertThat(file)
                .as("the page, which ./build verify -Dmanual.write renews")
                .hasContent(wanted);
    }
}
