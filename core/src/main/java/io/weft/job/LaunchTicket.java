package io.weft.job;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.base.Secret;
import io.weft.base.settings.Settings;
import java.util.Map;

/**
 * What Weft's launcher tells a rank through its environment, which only the same user can read.
 *
 * @param port where the launcher listens, on loopback
 */
public record LaunchTicket(int id, int rank, int size, int port, Secret secret, int program, String parentPort) {
    public static final String ID = Settings.JOB_VARIABLE_PREFIX + "ID";
    private static final String RANK = Settings.JOB_VARIABLE_PREFIX + "RANK";
    private static final String SIZE = Settings.JOB_VARIABLE_PREFIX + "SIZE";
    private static final String PORT = Settings.JOB_VARIABLE_PREFIX + "PORT";
    private static final String SECRET = Settings.JOB_VARIABLE_PREFIX + "SECRET";
    private static final String PROGRAM = Settings.JOB_VARIABLE_PREFIX + "PROGRAM";
    private static final String PARENT = Settings.JOB_VARIABLE_PREFIX + "PARENT";

    static boolean isIn(Map<String, String> environment) {
        return environment.containsKey(ID);
    }

    static LaunchTicket read(Map<String, String> environment) {
        try {
            return new LaunchTicket(
                    Integer.parseInt(environment.getOrDefault(ID, "")),
                    Integer.parseInt(environment.getOrDefault(RANK, "")),
                    Integer.parseInt(environment.getOrDefault(SIZE, "")),
                    Integer.parseInt(environment.getOrDefault(PORT, "")),
                    Secret.fromHex(environment.getOrDefault(SECRET, "")),
                    Integer.parseInt(environment.getOrDefault(PROGRAM, "")),
                    environment.getOrDefault(PARENT, ""));
        } catch (IllegalArgumentException e) {
            throw new WeftException(
                    ErrorClass.SETTING,
                    ID + " is set, but the other variables of the launcher are missing or damaged",
                    e);
        }
    }

    public Map<String, String> variables() {
        return Map.of(
                ID,
                Integer.toString(id),
                RANK,
                Integer.toString(rank),
                SIZE,
                Integer.toString(size),
                PORT,
                Integer.toString(port),
                SECRET,
                secret.toHex(),
                PROGRAM,
                Integer.toString(program),
                PARENT,
                parentPort);
    }
}
