package io.weft;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.weft.mpi.Mpi;
import io.weft.testing.Command;
import java.io.Closeable;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the shape that docs/architecture.md describes. */
class ArchitectureTest {
    /** From the ground up. The packages in one string are on one layer. */
    private static final List<String[]> LAYERS = Stream.of(
                    "internal.util internal.os internal.config",
                    "memory internal.datatype internal.buffer",
                    "internal.transport",
                    "internal.progress",
                    "internal.tag",
                    "internal.rma",
                    "messaging",
                    "internal.ucp",
                    "internal.bootstrap internal.monitor internal.serialization internal.trace",
                    "internal.collective",
                    "internal.shortpath",
                    "mpi internal.mpi internal.binding internal.aot",
                    "shmem")
            .map(layer -> Stream.of(layer.split(" "))
                    .map(name -> "io.weft." + name + "..")
                    .toArray(String[]::new))
            .toList();

    private static final String[] BINDINGS = {
        "mpi..", "io.weft.junit..", "io.weft.cli..", "io.weft.c..", "io.weft.dist.."
    };
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.weft", "mpi");
    private static final JavaClasses CORE = ALL.that(JavaClass.Predicates.resideOutsideOfPackages(BINDINGS));

    private static String[] packagesFrom(int layer) {
        return LAYERS.stream().skip(layer).flatMap(Stream::of).toArray(String[]::new);
    }

    @Test
    void everyPackageOfTheCoreIsOnALayer() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.weft")
                .should()
                .resideOutsideOfPackages(packagesFrom(0))
                .check(CORE);
    }

    @Test
    void aLayerUsesOnlyThoseBelowIt() {
        for (int layer = 0; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(LAYERS.get(layer))
                    .or()
                    .resideInAPackage("io.weft")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packagesFrom(layer + 1))
                    .check(CORE);
        }
    }

    @Test
    void anExportedClassExtendsNoHiddenOne() throws URISyntaxException {
        Set<String> exported = packagesExported(false);
        Predicate<JavaClass> visible = type ->
                exported.contains(type.getPackageName()) && type.getModifiers().contains(JavaModifier.PUBLIC);
        assertThat(CORE.stream()
                        .filter(visible)
                        .flatMap(type -> Stream.concat(
                                type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream()))
                        .filter(type -> CORE.contain(type.getName())))
                .isNotEmpty()
                .allMatch(visible);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("(**)").should().beFreeOfCycles().check(ALL);
    }

    @Test
    void theCoreNeedsNothingButTheJdk() {
        noClasses()
                .should()
                .dependOnClassesThat(DescribedPredicate.<JavaClass>describe(
                        "are foreign",
                        type -> !type.getPackageName()
                                .matches("(javax?|jdk\\.jfr|jdk\\.net|org\\.jspecify|io\\.weft)(\\..*)?")))
                .check(CORE);
    }

    @Test
    void theCoreHasNoStaticVariables() {
        fields().that().areStatic().should().beFinal().check(CORE);
    }

    @Test
    void whatIsExportedNamesNothingThatIsNot() throws URISyntaxException {
        Set<String> exported = packagesExported(false);
        List<JavaMember> members = CORE.stream()
                .filter(type -> exported.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
        assertThat(members)
                .hasSizeGreaterThan(500)
                .allSatisfy(member -> assertThat(member.getAllInvolvedRawTypes())
                        .as(member.getFullName())
                        .noneMatch(type -> CORE.contain(type.getName()) && !exported.contains(type.getPackageName())));
    }

    private static Set<String> packagesExported(boolean alsoToBindings) throws URISyntaxException {
        Path core = Path.of(
                Mpi.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return ModuleFinder.of(core).find("io.weft").orElseThrow().descriptor().exports().stream()
                .filter(export -> alsoToBindings || !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet());
    }

    @Test
    void theJavaBindingsUseOnlyWhatIsExportedToThem() throws URISyntaxException {
        Set<String> exported = packagesExported(true);
        noClasses()
                .that()
                .resideInAnyPackage("mpi..", "io.weft.junit..")
                .should()
                .dependOnClassesThat(DescribedPredicate.<JavaClass>describe(
                        "are internal",
                        type -> CORE.contain(type.getName()) && !exported.contains(type.getPackageName())))
                .check(ALL);
    }

    @Test
    void jucxWorksOnTheModulePath() throws Exception {
        Path jars = Command.ROOT.resolve("cli/target/lib");
        ModuleFinder finder = ModuleFinder.of(jars.resolve("weft.jar"), jars.resolve("weft-jucx.jar"));
        Configuration modules = ModuleLayer.boot()
                .configuration()
                .resolve(finder, ModuleFinder.of(), Set.of("io.weft", "io.weft.compat.jucx"));
        ClassLoader loader = ModuleLayer.boot()
                .defineModulesWithOneLoader(modules, ClassLoader.getPlatformClassLoader())
                .findLoader("io.weft");
        Class<?> params = loader.loadClass("org.openucx.jucx.ucp.UcpParams");
        try (Closeable context = (Closeable) loader.loadClass("org.openucx.jucx.ucp.UcpContext")
                .getConstructor(params)
                .newInstance(params.getConstructor().newInstance())) {
            assertThat(context.getClass().getModule().getName()).isEqualTo("io.weft.compat.jucx");
        }
    }
}
