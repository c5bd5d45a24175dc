package dev.toolhost.tools.search.walk;

import dev.toolhost.api.FolderStamps;
import java.lang.ref.SoftReference;
import java.nio.file.FileSystems;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Hands the same {@link Listings} from walk to walk, for a while and as memory allows. */
public final class FolderMemory {

  private static final Duration LIFE = Duration.ofMinutes(10);
  private static final int MOST_ENTRIES = 200_000;

  private @Nullable SoftReference<@Nullable Listings> current;
  private long bornNanos;

  synchronized Listings forWalk() {
    // A process that walks once, as `run` does, gains nothing by keeping what it saw.
    if (current == null
        || !FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
      current = new SoftReference<>(null);
      return new Listings(new FolderStamps(), 0);
    }
    Listings listings = current.get();
    if (listings == null || System.nanoTime() - bornNanos > LIFE.toNanos()) {
      listings = new Listings(new FolderStamps(), MOST_ENTRIES);
      current = new SoftReference<>(listings);
      bornNanos = System.nanoTime();
    }
    return listings;
  }
}
