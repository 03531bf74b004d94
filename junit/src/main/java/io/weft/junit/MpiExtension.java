package io.weft.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one {@link JobInvocation} for each number of ranks and each transport of an {@link MpiTest}. */
final class MpiExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), MpiTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        MpiTest test = AnnotationSupport.findAnnotation(context.getTestMethod(), MpiTest.class)
                .orElseThrow();
        boolean timed = !context.getConfigurationParameter("junit.jupiter.execution.timeout.mode")
                .orElse("")
                .equals("disabled");
        List<TestTemplateInvocationContext> jobs = new ArrayList<>();
        for (Map<String, String> settings : variants(context, parse(test.settings()))) {
            for (int ranks : test.ranks()) {
                jobs.add(new JobInvocation(ranks, settings, timed ? test.timeoutSeconds() : Integer.MAX_VALUE));
            }
        }
        return jobs.stream();
    }

    private static List<Map<String, String>> variants(ExtensionContext context, Map<String, String> settings) {
        Optional<MpiTransports> transports = AnnotationSupport.findAnnotation(
                        context.getTestMethod(), MpiTransports.class)
                .or(() -> AnnotationSupport.findAnnotation(
                        context.getRequiredTestClass(), MpiTransports.class, context.getEnclosingTestClasses()));
        if (transports.isEmpty()) {
            return List.of(settings);
        }
        List<Map<String, String>> variants = new ArrayList<>();
        for (String transport : context.getConfigurationParameter(
                        MpiTransports.PARAMETER, words -> words.strip().split(" +", -1))
                .orElse(transports.get().value())) {
            variants.add(new TreeMap<>(settings));
            variants.getLast().put("tls", transport);
        }
        return variants;
    }

    private static Map<String, String> parse(String[] assignments) {
        Map<String, String> settings = new TreeMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            if (parts.length != 2) {
                throw new ExtensionConfigurationException("the setting '" + assignment + "' is not name=value");
            }
            settings.put(parts[0].strip(), parts[1]);
        }
        return settings;
    }
}
