package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.ucp.UcxConfig;
import io.weft.internal.ucp.UcxContext;
import java.lang.foreign.Arena;
import java.util.List;

/** Configurations and contexts. */
final class ContextCalls {
    static final class Config extends Handle {
        final UcxConfig settings;

        Config(UcxConfig settings) {
            this.settings = settings;
        }
    }

    static final class Context extends Handle {
        final UcxContext context;
        final RequestPool requests;
        private final String name;
        private final boolean shared;

        Context(UcxContext context, long params) {
            this.context = context;
            this.requests = new RequestPool(params);
            this.name = Layouts.CONTEXT_NAME.text(params, "weft");
            this.shared = Layouts.CONTEXT_MT_WORKERS_SHARED.get(params) != 0;
        }
    }

    private ContextCalls() {}

    static void queryLibrary(long attributes) {
        Layouts.LIBRARY_MAX_THREAD_LEVEL.set(attributes, Constants.UCS_THREAD_MODE_MULTI);
    }

    /** UCX passes over the file too. */
    static void readConfig(long prefix, long file, Cell result) {
        UcxConfig settings = new UcxConfig();
        if (prefix != 0) {
            settings.readEnvironment(C.text(prefix));
        }
        result.set(new Config(settings).number);
    }

    static void releaseConfig(Config config) {
        config.release();
    }

    static void modifyConfig(Config config, String name, String value) {
        config.settings.set(name, value);
    }

    static void printConfig(Config config, long stream, long title, int flags) {
        if (title != 0 && (flags & Constants.UCS_CONFIG_PRINT_HEADER) != 0) {
            describe(stream, List.of(C.text(title)));
        }
        if ((flags & Constants.UCS_CONFIG_PRINT_CONFIG) != 0) {
            config.settings.describe().forEach(line -> printLine(stream, line));
        }
    }

    static void describe(long stream, List<String> lines) {
        lines.forEach(line -> printLine(stream, "# " + line));
    }

    private static void printLine(long stream, String line) {
        try (Arena arena = Arena.ofConfined()) {
            long _ = C.libc("fputs", arena.allocateFrom(line + "\n").address(), C.checked(stream));
        }
    }

    static void init(long params, long config, Cell result) {
        UcxConfig settings = config == 0 ? new UcxConfig() : Handle.get(config, Config.class).settings;
        result.set(new Context(new UcxContext(settings), C.checked(params)).number);
    }

    static void query(Context context, long attributes) {
        Layouts.CONTEXT_ATTR_REQUEST_SIZE.set(attributes, Requests.HEADER_BYTES);
        Layouts.CONTEXT_ATTR_THREAD_MODE.set(
                attributes, context.shared ? Constants.UCS_THREAD_MODE_MULTI : Constants.UCS_THREAD_MODE_SINGLE);
        Layouts.CONTEXT_ATTR_MEMORY_TYPES.set(attributes, 1L << UcxContext.HOST_MEMORY);
        Layouts.CONTEXT_ATTR_NAME.setText(attributes, context.name);
        Layouts.CONTEXT_ATTR_DEVICE_COUNTER_SIZE.set(attributes, 0);
    }

    static void print(Context context, long stream) {
        describe(stream, context.context.describe());
    }

    static void cleanup(Context context) {
        context.release();
        Handle.all(WorkerHandle.class).stream()
                .filter(worker -> context.equals(worker.context))
                .forEach(WorkerCalls::destroy);
        context.context.close();
        context.requests.close();
    }

    /** C's {@code exit} runs no shutdown hook of the JVM, so this waits for the threads that those would wait for. */
    static void exit() throws InterruptedException {
        Handle.all(Context.class).forEach(context -> context.context.closeWorkers());
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("weft-linger")) {
                thread.join();
            }
        }
    }
}
