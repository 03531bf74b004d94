package io.weft.manual;

import io.weft.internal.config.Setting;
import java.io.IOException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the table of docs/settings.md the same as that of the code. With {@code -Dmanual.write} it writes the table. */
class SettingsPageTest {
    @Test
    void theTableIsThatOfTheCode() throws IOException {
        ManualTable.assertHolds("docs/settings.md", "SettingsPageTest writes this table.", table());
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
