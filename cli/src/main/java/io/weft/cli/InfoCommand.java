package io.weft.cli;

import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.transport.verbs.Ports;
import io.weft.memory.Cuda;
import io.weft.messaging.Messaging;
import io.weft.messaging.Threading;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code weft info}. */
@Command(name = "info", description = "Shows what Weft can use on this machine, and its settings.")
final class InfoCommand implements Runnable {
    @Option(
            names = {"-d", "--devices"},
            description =
                    "Lists the transports, connection managers, RDMA ports and CUDA devices. This is the default.")
    private boolean devices;

    @Option(
            names = {"-c", "--config"},
            description = "Lists every setting with its value and help.")
    private boolean config;

    @Override
    public void run() {
        Settings settings = Settings.read(Map.of());
        if (devices || !config) {
            // The list gives each reason, so a warning would only repeat it.
            try (Messaging messaging = Messaging.init(Map.of(Setting.LOG_LEVEL.name(), "error"))) {
                messaging.newWorker(Threading.SINGLE).describe().forEach(System.out::println);
            }
            Ports.describe(settings).forEach(System.out::println);
            printCudaDevices();
        }
        if (config) {
            Setting.ALL.forEach(setting -> print(setting, settings.text(setting)));
        }
    }

    private static void printCudaDevices() {
        try (Cuda cuda = Cuda.open()) {
            for (int device = 0; device < cuda.deviceCount(); device++) {
                System.out.println("CUDA device " + device + ": " + cuda.describe(device));
            }
        } catch (WeftException absent) {
            System.out.println(absent.getMessage());
        }
    }

    private static void print(Setting<?> setting, String value) {
        String alias = setting.ucxName().isEmpty() ? "" : " Also read from " + setting.ucxName() + ".";
        System.out.println();
        System.out.println("# " + setting.help());
        System.out.println(
                "# It is " + setting.type().description() + ". The default is " + setting.defaultValue() + "." + alias);
        System.out.println(setting.variable() + "=" + value);
    }
}
