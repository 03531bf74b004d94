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
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the shape that docs/architecture.md describes. */
class ArchitectureTest {
    /** From the ground up. */
    private static final List<String> FLOORS = Stream.of(
                    "base", "memory", "transport", "messaging", "job", "collective", "mpi", "shmem")
            .map(floor -> "io.weft." + floor + "..")
            .toList();

    private static final String[] FACES = {"mpi..", "io.weft.junit..", "io.weft.cli..", "io.weft.c..", "io.weft.dist.."
    };
    private static final JavaClasses ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.weft", "mpi");
    private static final JavaClasses CORE = ALL.that(JavaClass.Predicates.resideOutsideOfPackages(FACES));

    @Test
    void everyPackageOfTheCoreIsOnAFloor() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.weft")
                .should()
                .resideOutsideOfPackages(FLOORS.toArray(String[]::new))
                .check(CORE);
    }

    @Test
    void aFloorUsesOnlyThoseBelowIt() {
        for (int floor = 0; floor < FLOORS.size(); floor++) {
            String[] above = FLOORS.subList(floor + 1, FLOORS.size()).toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAnyPackage("io.weft", FLOORS.get(floor))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above)
                    .check(CORE);
        }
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
                        type -> !type.getPackageName().matches("(javax?|jdk\\.jfr|org\\.jspecify|io\\.weft)(\\..*)?")))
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

    private static Set<String> packagesExported(boolean alsoToFaces) throws URISyntaxException {
        Path core = Path.of(
                Mpi.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        return ModuleFinder.of(core).find("io.weft").orElseThrow().descriptor().exports().stream()
                .filter(export -> alsoToFaces || !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet());
    }

    @Test
    void theLibraryFacesUseOnlyWhatIsExportedToThem() throws URISyntaxException {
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
}
