package io.weft.internal.ucp;

import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Weft's settings under UCX's names, such as {@code TLS}. A name that Weft has no setting for is passed over. */
public final class UcxConfig {
    private static final String PREFIX = "UCX_";

    private final Map<String, String> overrides = new HashMap<>();

    public void set(String name, String value) {
        for (Setting<?> setting : Setting.ALL) {
            if (setting.ucxName().equals(PREFIX + name)) {
                overrides.put(setting.name(), translate(setting, value));
            }
        }
    }

    private static String translate(Setting<?> setting, String value) {
        try {
            return new Settings(Map.of(), Map.of(), Map.of(setting.ucxName(), value)).text(setting);
        } catch (WeftException e) {
            throw new StatusException(setting.equals(Setting.TLS) ? UcsStatus.NO_DEVICE : UcsStatus.INVALID_PARAM, e);
        }
    }

    /** Takes the variables such as {@code APP_UCX_TLS}, given the prefix {@code APP}. */
    public void readEnvironment(String prefix) {
        String start = prefix + "_" + PREFIX;
        System.getenv().forEach((name, value) -> {
            if (name.startsWith(start)) {
                set(name.substring(start.length()), value);
            }
        });
    }

    /** Returns a line such as {@code UCX_TLS=all} for each setting that has a name of UCX. */
    public List<String> describe() {
        Settings settings = Settings.read(settings());
        return Setting.ALL.stream()
                .filter(setting -> !setting.ucxName().isEmpty())
                .map(setting -> setting.ucxName() + "=" + settings.text(setting))
                .toList();
    }

    /** UCP lets any worker accept a client, which only the manager tcp can. The connection may still move to RDMA. */
    Map<String, String> settings() {
        Map<String, String> all = new HashMap<>(overrides);
        Setting<?> managers = Setting.MANAGER_PRIORITY;
        if (Settings.read(overrides).text(managers).equals(managers.defaultValue())) {
            all.put(managers.name(), "tcp");
        }
        return all;
    }
}
