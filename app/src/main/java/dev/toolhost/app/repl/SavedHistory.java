package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jline.reader.impl.history.DefaultHistory;

/**
 * JLine's history file, with a line of {@code MILLISECONDS:TEXT} for each entry. By itself JLine
 * cannot open a file whose last write was cut short, and logs a stack trace for each failed write.
 */
final class SavedHistory extends DefaultHistory {
  private final Path file;
  private final Consumer<String> notices;
  private boolean failed;

  SavedHistory(Path file, Consumer<String> notices) {
    this.file = file;
    this.notices = notices;
  }

  @Override
  public void load() {
    try {
      PrivateFolder.create(Objects.requireNonNull(file.getParent()));
      try {
        super.load();
      } catch (UncheckedIOException cutThroughACharacter) {
        Files.writeString(file, new String(Files.readAllBytes(file), UTF_8));
        super.load();
      }
    } catch (IOException e) {
      giveUp(e);
    } catch (UncheckedIOException e) {
      giveUp(new IOException(e.getMessage(), e));
    }
  }

  @Override
  protected void addHistoryLine(Path path, String line) {
    try {
      super.addHistoryLine(path, line);
    } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
      // It is left out, and leaves the file when JLine next trims that.
    }
  }

  @Override
  public void save() {
    try {
      if (!failed) {
        super.save();
      }
    } catch (IOException e) {
      giveUp(e);
    }
  }

  private void giveUp(IOException cause) {
    failed = true;
    notices.accept("History is not saved in " + file + ": " + ToolException.reason(cause) + ".");
  }
}
