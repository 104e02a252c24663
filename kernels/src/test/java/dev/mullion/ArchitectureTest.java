package dev.mullion;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** From the top down. A layer may use only those after it. */
    private static final List<String> LAYERS = List.of(
            "dev.mullion",
            "dev.mullion.dialect..",
            "dev.mullion.engine.fragment..",
            "dev.mullion.engine.stream..",
            "dev.mullion.engine.spill..",
            "dev.mullion.engine.exec..",
            "dev.mullion.engine.window..",
            "dev.mullion.engine.plan..",
            "dev.mullion.engine.function..",
            "dev.mullion.engine.scalar..",
            "dev.mullion.engine.frame..",
            "dev.mullion.engine.order..",
            "dev.mullion.engine.column..",
            "dev.mullion.engine.simd..",
            "dev.mullion.engine.runtime..",
            "dev.mullion.model..");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.mullion");

    @Test
    void everyClassBelongsToALayer() {
        classes().should().resideInAnyPackage(LAYERS.toArray(String[]::new)).check(CLASSES);
    }

    @Test
    void dependenciesPointDown() {
        for (int layer = 1; layer < LAYERS.size(); layer++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(LAYERS.subList(layer, LAYERS.size()).toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(LAYERS.get(layer - 1))
                    .check(CLASSES);
        }
    }

    @Test
    void dialectsMeetTheEngineOnlyInTheModel() {
        noClasses()
                .that()
                .resideInAPackage("dev.mullion.dialect..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.mullion.engine..")
                .check(CLASSES);
    }

    @Test
    void onlyColumnsAndTheRuntimeTouchRawMemory() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.mullion.engine.column..", "dev.mullion.engine.runtime..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(MemoryUtil|Unsafe)")
                .check(CLASSES);
    }
}
