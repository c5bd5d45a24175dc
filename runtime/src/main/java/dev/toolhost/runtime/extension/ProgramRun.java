package dev.toolhost.runtime.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Output;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;

/** Runs a program to its end, with its output going to the call's. */
final class ProgramRun {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LONGEST_WAIT_MILLIS = 16;

  private ProgramRun() {}

  /** Whatever the program leaves running is ended. */
  static ToolResult run(ProcessStarter.Spec spec, String input, ToolContext context)
      throws ToolException, InterruptedException {
    Output output = context.output();
    try (ChildProcess child = context.processes().start(spec)) {
      Process process = child.process();
      if (input.isEmpty()) {
        process.getOutputStream().close();
      } else {
        DaemonThreads.start("toolhost-tool-input", () -> feed(process, input));
      }
      boolean atLineStart = copy(process, output);
      if (process.exitValue() == 0) {
        return output.finish();
      }
      output.append((atLineStart ? "" : "\n") + "Exit code " + process.exitValue());
      return output.finish().asError();
    } catch (IOException e) {
      throw ToolException.cannot("run " + spec.command().get(0), e);
    }
  }

  private static void feed(Process process, String input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException brokenPipe) {
      // A program need not read its input.
    }
  }

  /**
   * Polls, because a blocked read ignores an interrupt, and would wait for any descendant that
   * holds the pipe. Says whether the output ends with a whole line.
   */
  private static boolean copy(Process process, Output output)
      throws IOException, InterruptedException {
    InputStream pipe = process.getInputStream();
    byte[] buffer = new byte[BUFFER_BYTES];
    boolean atLineStart = true;
    long waitMillis = 0;
    for (boolean exited = false; !exited; ) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      exited = process.waitFor(waitMillis, TimeUnit.MILLISECONDS);
      int ready = pipe.available();
      waitMillis = ready > 0 ? 0 : Math.min(waitMillis + 1, LONGEST_WAIT_MILLIS);
      while (ready > 0) {
        int read = pipe.read(buffer, 0, Math.min(ready, buffer.length));
        if (read < 0) {
          break;
        }
        output.append(buffer, 0, read);
        atLineStart = buffer[read - 1] == '\n';
        ready -= read;
      }
    }
    return atLineStart;
  }
}
