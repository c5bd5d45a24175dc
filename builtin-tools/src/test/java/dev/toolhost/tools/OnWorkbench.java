package dev.toolhost.tools;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh {@link Workbench}. */
public abstract class OnWorkbench {
  protected Workbench bench;

  @BeforeEach
  protected final void openBench(@TempDir Path scratch) throws Exception {
    bench = new Workbench(scratch);
  }

  @AfterEach
  protected final void closeBench() {
    bench.close();
  }
}
