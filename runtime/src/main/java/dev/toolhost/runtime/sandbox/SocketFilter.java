package dev.toolhost.runtime.sandbox;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A seccomp program that refuses the sockets that a network namespace does not contain. Hiding
 * folders is not enough, since a Unix socket can lie anywhere, the project included.
 */
final class SocketFilter {
  // Classic BPF opcodes.
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int RETURN = 0x06;

  // Offsets in struct seccomp_data.
  private static final int CALL = 0;
  private static final int ARCHITECTURE = 4;
  private static final int FIRST_ARGUMENT = 16;
  private static final int SECOND_ARGUMENT = 24;

  private static final int ALLOW = 0x7fff0000;
  private static final int FAIL_WITH_EPERM = 0x00050001;
  private static final int X32_CALLS = 0x40000000;
  private static final int IO_URING_SETUP = 425;
  private static final int AF_UNIX = 1;
  private static final int AF_VSOCK = 40;
  private static final int SOCKET_TYPE_BITS = 0xf;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_SEQPACKET = 5;

  // Places in the program that it jumps to.
  private static final int NEXT = -1;
  private static final int CHECK_PAIR = 10;
  private static final int ALLOWED = 14;
  private static final int REFUSED = 15;

  private static final int INSTRUCTION_SIZE = 8;

  private final ByteBuffer code =
      ByteBuffer.allocate((REFUSED + 1) * INSTRUCTION_SIZE).order(ByteOrder.LITTLE_ENDIAN);

  private SocketFilter(int architecture, int socket, int socketPair) {
    add(LOAD, ARCHITECTURE);
    jump(IF_EQUAL, architecture, NEXT, REFUSED);
    add(LOAD, CALL);
    jump(IF_AT_LEAST, X32_CALLS, REFUSED, NEXT);
    // A ring can open a socket without the system call.
    jump(IF_EQUAL, IO_URING_SETUP, REFUSED, NEXT);
    jump(IF_EQUAL, socketPair, CHECK_PAIR, NEXT);
    jump(IF_EQUAL, socket, NEXT, ALLOWED);
    add(LOAD, FIRST_ARGUMENT);
    jump(IF_EQUAL, AF_UNIX, REFUSED, NEXT);
    jump(IF_EQUAL, AF_VSOCK, REFUSED, ALLOWED);
    // Programs use pairs as pipes, but one end of a datagram pair can send to any socket.
    add(LOAD, SECOND_ARGUMENT);
    add(AND, SOCKET_TYPE_BITS);
    jump(IF_EQUAL, SOCK_STREAM, ALLOWED, NEXT);
    jump(IF_EQUAL, SOCK_SEQPACKET, ALLOWED, REFUSED);
    add(RETURN, ALLOW);
    add(RETURN, FAIL_WITH_EPERM);
  }

  /** This machine's program, as a format that {@code printf} turns into its bytes. */
  static String asPrintfFormat() throws IOException {
    String machine = System.getProperty("os.arch");
    SocketFilter filter =
        switch (machine) {
          case "amd64", "x86_64" -> new SocketFilter(0xc000003e, 41, 53);
          case "aarch64" -> new SocketFilter(0xc00000b7, 198, 199);
          default ->
              throw new IOException(
                  "Unix sockets cannot be blocked on "
                      + machine
                      + "; set sandbox.network.allowAllUnixSockets to do without");
        };
    StringBuilder format = new StringBuilder();
    for (byte part : filter.code.array()) {
      format.append('\\').append(Integer.toOctalString(Byte.toUnsignedInt(part)));
    }
    return format.toString();
  }

  private void add(int opcode, int operand) {
    jump(opcode, operand, NEXT, NEXT);
  }

  private void jump(int opcode, int operand, int ifTrue, int ifFalse) {
    int next = code.position() / INSTRUCTION_SIZE + 1;
    code.putShort((short) opcode)
        .put((byte) (ifTrue == NEXT ? 0 : ifTrue - next))
        .put((byte) (ifFalse == NEXT ? 0 : ifFalse - next))
        .putInt(operand);
  }
}
