package dev.toolhost.mcp.client;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh rig. */
abstract class RigTest {
  @TempDir Path folder;
  Rig rig;

  @BeforeEach
  void openRig() {
    rig = new Rig(folder);
  }

  @AfterEach
  void closeRig() {
    rig.close();
  }
}
