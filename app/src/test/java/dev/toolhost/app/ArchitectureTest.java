package dev.toolhost.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.toolhost");

  @Test
  void modulesDependOnlyAlongTheArrows() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("api")
        .definedBy("dev.toolhost.api..")
        .layer("runtime")
        .definedBy("dev.toolhost.runtime..")
        .layer("tools")
        .definedBy("dev.toolhost.tools..")
        .layer("mcp")
        .definedBy("dev.toolhost.mcp..")
        .layer("app")
        .definedBy("dev.toolhost.app..")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .whereLayer("runtime")
        .mayOnlyAccessLayers("api")
        .whereLayer("tools")
        .mayOnlyAccessLayers("api")
        .whereLayer("mcp")
        .mayOnlyAccessLayers("api")
        .check(PRODUCT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.toolhost.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheAppKnowsOfTerminalsAndCommandLines() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.toolhost.app..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "org.jline..")
        .check(PRODUCT);
  }
}
