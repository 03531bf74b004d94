package io.weft;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.base.settings.Setting;
import io.weft.base.settings.ValueType;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void theSettingsPageHasEverySettingWithItsDefaultAndChoices() throws IOException {
        String page = Files.readString(Command.ROOT.resolve("docs/settings.md"));
        for (Setting<?> setting : Setting.ALL) {
            assertThat(page).contains("`" + setting.defaultValue() + "`");
            String row = page.lines()
                    .filter(line -> line.startsWith("| `" + setting.name() + "` |"))
                    .findFirst()
                    .orElse("");
            assertThat(row).as(setting.name()).contains(setting.name(), setting.ucxName());
            if (setting.type() instanceof ValueType.Choice choice) {
                assertThat(row + "auto").contains(choice.choices());
            }
        }
    }
}
