package io.weft.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.config.Setting;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the table of docs/settings.md the same as that of the code. With {@code -Dmanual.write} it writes the table. */
class SettingsPageTest {
    private static final String START = "<!-- SettingsPageTest writes this table. -->\n\n";

    @Test
    void theTableIsThatOfTheCode() throws IOException {
        Path file = Command.ROOT.resolve("docs/settings.md");
        String page = Files.readString(file);
        int start = page.indexOf(START) + START.length();
        String wanted = page.substring(0, start) + table() + page.substring(page.indexOf("\n\n", start));
        if (Boolean.getBoolean("manual.write")) {
            Files.writeString(file, wanted);
        }
        assertThat(file)
                .as("the page, which ./build verify -Dmanual.write renews")
                .hasContent(wanted);
    }

    private static String table() {
        return Setting.ALL.stream()
                .map(SettingsPageTest::row)
                .collect(Collectors.joining("\n", "| Name | Default | Values | Meaning |\n|---|---|---|---|\n", ""));
    }

    private static String row(Setting<?> setting) {
        String alias = setting.ucxName().isEmpty() ? "" : " Also `" + setting.ucxName() + "`.";
        return "| `%s` | `%s` | %s | %s%s |"
                .formatted(
                        setting.name(), setting.defaultValue(), setting.type().description(), setting.help(), alias);
    }
}
