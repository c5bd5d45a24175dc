package dev.toolhost.tools.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.tools.search.walk.Entry;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A moving view of one file after another, as UTF-8 with no byte order mark. */
final class TextWindow implements AutoCloseable {
  private static final int CHUNK = 64 << 10;
  private static final int MAX_KEPT = 1 << 20;

  // The walk judged a file, so a link that has since taken its place is not followed.
  private static final Set<OpenOption> OPTIONS =
      Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS);

  /** Always has a spare byte, for the newline that a last line may lack. */
  private ByteBuffer buffer = ByteBuffer.allocate(CHUNK + 1);

  private @Nullable ReadableByteChannel source;
  private long unread;
  private boolean atEnd;

  /** Reads the first chunk. Close the window afterwards, even if this throws. */
  void open(Entry file) throws IOException {
    FileChannel channel = FileChannel.open(file.path(), OPTIONS);
    source = channel;
    buffer.clear();
    unread = file.size();
    atEnd = false;
    fill();
    if (startsWith(0xEF, 0xBB) && length() > 2 && bytes()[2] == (byte) 0xBF) {
      discard(3);
    } else if (startsWith(0xFF, 0xFE) || startsWith(0xFE, 0xFF)) {
      InputStream raw = Channels.newInputStream(channel.position(0));
      source =
          Channels.newChannel(new Utf8Stream(new InputStreamReader(raw, StandardCharsets.UTF_16)));
      buffer.clear();
      unread = -1;
      atEnd = false;
      fill();
    }
  }

  private boolean startsWith(int first, int second) {
    return length() > 1 && bytes()[0] == (byte) first && bytes()[1] == (byte) second;
  }

  byte[] bytes() {
    return buffer.array();
  }

  int length() {
    return buffer.position();
  }

  /** Whether the window reaches the end of the file. */
  boolean atEnd() {
    return atEnd;
  }

  /** Reads one more chunk, growing if it must. */
  void fill() throws IOException {
    if (length() + CHUNK / 2 >= buffer.capacity()) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() - 1).put(buffer.flip());
    }
    buffer.limit(Math.min(length() + CHUNK, buffer.capacity() - 1));
    while (!atEnd && buffer.hasRemaining()) {
      int count = Objects.requireNonNull(source).read(buffer);
      unread -= count;
      // A short read that reaches the listed size saves the call that would only report the end.
      atEnd = count < 0 || (unread == 0 && buffer.hasRemaining());
    }
    buffer.limit(buffer.capacity());
  }

  /** At the end of the file, gives the last line its newline if it has none. */
  void endLastLine() {
    if (atEnd && length() > 0 && bytes()[length() - 1] != '\n') {
      buffer.put((byte) '\n');
    }
  }

  void discard(int count) {
    buffer.flip().position(count);
    buffer.compact();
  }

  @Override
  public void close() throws IOException {
    if (buffer.capacity() > MAX_KEPT) {
      buffer = ByteBuffer.allocate(CHUNK + 1);
    }
    if (source != null) {
      source.close();
    }
  }

  /** A reader's characters as UTF-8. */
  private static final class Utf8Stream extends InputStream {
    private final Reader reader;
    private final char[] chars = new char[4096];
    private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    private final Writer encoder = new OutputStreamWriter(encoded, UTF_8);
    private InputStream ready = InputStream.nullInputStream();

    Utf8Stream(Reader reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return refill() ? ready.read() : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return refill() ? ready.read(into, offset, length) : -1;
    }

    private boolean refill() throws IOException {
      while (ready.available() == 0) {
        int count = reader.read(chars);
        if (count < 0) {
          return false;
        }
        encoded.reset();
        encoder.write(chars, 0, count);
        encoder.flush();
        ready = new ByteArrayInputStream(encoded.toByteArray());
      }
      return true;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
