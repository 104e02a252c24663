package dev.mullion.spark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.mullion.engine.column.type.Kind;
import dev.mullion.engine.column.type.ValueType;
import dev.mullion.engine.fragment.DistributedPlan;
import dev.mullion.engine.fragment.FragmentTask;
import dev.mullion.engine.fragment.PlanFragment;
import dev.mullion.engine.fragment.StreamTask;
import org.junit.jupiter.api.Test;

class EngineBoundaryTest {
    @Test
    void sparkKnowsOnlyFragmentsAndValueTypes() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("dev.mullion.engine..")
                        .and(DescribedPredicate.not(belongToAnyOf(
                                DistributedPlan.class,
                                PlanFragment.class,
                                FragmentTask.class,
                                StreamTask.class,
                                ValueType.class,
                                Kind.class))))
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("dev.mullion.spark"));
    }
}
