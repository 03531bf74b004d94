package io.weft.testing;

import io.weft.junit.MpiTransports;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Gives a parameterized test some transports, or those that {@link MpiTransports#PARAMETER} puts in their place. */
@Inherited
@Target({ElementType.METHOD, ElementType.TYPE})
@Retention(RetentionPolicy.RUNTIME)
@ArgumentsSource(OverTransports.Provider.class)
public @interface OverTransports {
    String[] value();

    final class Provider extends AnnotationBasedArgumentsProvider<OverTransports> {
        @Override
        protected Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context, OverTransports usual) {
            return Stream.of(context.getConfigurationParameter(MpiTransports.PARAMETER, names -> names.split(" ", -1))
                            .orElse(usual.value()))
                    .map(Arguments::of);
        }
    }
}
