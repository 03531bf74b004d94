package io.weft.internal.config;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The value of every setting. Code wins over a system property, which wins over {@code WEFT_*}, then {@code UCX_*}. */
public final class Settings {
    static final String VARIABLE_PREFIX = "WEFT_";
    static final String PROPERTY_PREFIX = "weft.";

    /** Begins the variables by which the launcher tells a rank about its job. They are not settings. */
    public static final String JOB_VARIABLE_PREFIX = "WEFT_JOB_";

    private static final String JDK_VARIABLE = "WEFT_JAVA_HOME";

    private static final String OLD_DEVICES_VARIABLE = "UCX_DEVICES";

    private record Value(Object parsed, String text, String assignment) {}

    /** A default is parsed when it is first asked for, since some load much of the JDK. */
    private final Map<String, Value> values = new ConcurrentHashMap<>();

    /** Reads the settings of this process. */
    public static Settings read(Map<String, String> code) {
        Map<String, String> properties = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            properties.put(name, System.getProperty(name, ""));
        }
        return new Settings(code, properties, System.getenv());
    }

    /** Reads the settings from the given sources, and refuses an unknown name or a bad value in any of them. */
    public Settings(Map<String, String> code, Map<String, String> properties, Map<String, String> environment) {
        refuseUnknown(code, "", Setting::name);
        if (code.containsKey(Setting.LINUX_CALLS.name())) {
            throw new WeftException(
                    ErrorClass.SETTING,
                    "linux_calls holds for the whole JVM, so code cannot set it; use "
                            + Setting.LINUX_CALLS.variable());
        }
        refuseUnknown(properties, PROPERTY_PREFIX, Setting::property);
        refuseUnknown(environment, VARIABLE_PREFIX, Setting::variable);

        for (McaParameters.Meaning meaning : McaParameters.read(environment)) {
            assign(meaning.setting(), meaning.variable(), meaning.value(), environment.get(meaning.variable()));
        }
        assign(Setting.NET_DEVICES, OLD_DEVICES_VARIABLE, environment.get(OLD_DEVICES_VARIABLE));
        for (Setting<?> setting : Setting.ALL) {
            assign(setting, setting.ucxName(), environment.get(setting.ucxName()));
            assign(setting, setting.variable(), environment.get(setting.variable()));
            assign(setting, setting.property(), properties.get(setting.property()));
            assign(setting, setting.name(), code.get(setting.name()));
        }
    }

    private Settings(Settings other) {
        values.putAll(other.values);
    }

    /** Returns a copy in which one setting has another value. */
    public <T> Settings with(Setting<T> setting, T value) {
        String text = setting.type().format(value);
        Settings changed = new Settings(this);
        changed.values.put(setting.name(), new Value(requireNonNull(value), text, setting.name() + "=" + text));
        return changed;
    }

    @SuppressWarnings("unchecked")
    public <T> T get(Setting<T> setting) {
        return (T) valueOf(setting).parsed();
    }

    /** Returns the setting as the user wrote it, such as {@code UCX_TLS=sm,self}. */
    public String assignment(Setting<?> setting) {
        return valueOf(setting).assignment();
    }

    /** Returns the value as the setting's own variable would give it. */
    public String text(Setting<?> setting) {
        return valueOf(setting).text();
    }

    private Value valueOf(Setting<?> setting) {
        if (!values.containsKey(setting.name())) {
            assign(setting, setting.name(), setting.defaultValue());
        }
        return requireNonNull(values.get(setting.name()));
    }

    private void assign(Setting<?> setting, String spelling, @Nullable String text) {
        assign(setting, spelling, text, text);
    }

    private void assign(Setting<?> setting, String spelling, @Nullable String text, @Nullable String written) {
        if (text == null || text.isBlank()) {
            return;
        }
        String assignment = spelling + "=" + written;
        try {
            String own = UcxValues.translate(spelling, text.strip());
            if (!own.isEmpty()) {
                values.put(setting.name(), new Value(setting.type().parse(own), own, assignment));
            }
        } catch (IllegalArgumentException e) {
            throw new WeftException(
                    ErrorClass.SETTING,
                    assignment + " is not valid: it must be " + setting.type().description(),
                    e);
        }
    }

    private static void refuseUnknown(
            Map<String, String> source, String prefix, Function<Setting<?>, String> spelling) {
        List<String> known = new ArrayList<>();
        for (Setting<?> setting : Setting.ALL) {
            known.add(spelling.apply(setting));
        }
        for (Map.Entry<String, String> entry : source.entrySet()) {
            String name = entry.getKey();
            boolean foreign =
                    !name.startsWith(prefix) || name.startsWith(JOB_VARIABLE_PREFIX) || name.equals(JDK_VARIABLE);
            if (!foreign && !known.contains(name) && !isOfKubernetesService(name, entry.getValue())) {
                String nearest = Collections.min(known, Comparator.comparingInt(other -> distance(name, other)));
                throw new WeftException(
                        ErrorClass.SETTING, "there is no setting " + name + "; the nearest is " + nearest);
            }
        }
    }

    /** Kubernetes gives every container such variables for a Service that is named {@code weft} or {@code weft-worker}. */
    private static boolean isOfKubernetesService(String name, String value) {
        return name.matches(
                        "WEFT(_\\w+)?_(SERVICE_HOST|SERVICE_PORT(_\\w+)?|PORT_\\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)")
                || (name.matches("WEFT(_\\w+)?_PORT") && value.matches("(tcp|udp|sctp)://.*"));
    }

    /** Counts the letters to add, drop or change to turn one word into the other. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int changed = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(changed, Math.min(row[j], row[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
