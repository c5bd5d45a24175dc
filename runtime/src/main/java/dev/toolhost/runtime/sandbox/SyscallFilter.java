package dev.toolhost.runtime.sandbox;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * A seccomp program that refuses what mounts and namespaces do not contain: Unix sockets, which can
 * lie anywhere, and user namespaces, in which a command could rearrange its mounts. Bubblewrap's
 * own {@code --disable-userns} needs version 0.8.
 */
final class SyscallFilter {
  // Classic BPF opcodes.
  private static final int LOAD = 0x20;
  private static final int AND = 0x54;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_AT_LEAST = 0x35;
  private static final int IF_HAS_BITS = 0x45;
  private static final int RETURN = 0x06;

  private static final int INSTRUCTION_SIZE = 8;
  private static final int SKIP_IF_FALSE_OFFSET = 3;
  private static final int MAX_INSTRUCTIONS = 64;

  // Offsets in struct seccomp_data.
  private static final int CALL = 0;
  private static final int ARCHITECTURE = 4;
  private static final int FIRST_ARGUMENT = 16;
  private static final int SECOND_ARGUMENT = 24;

  private static final int ALLOW = 0x7fff0000;
  private static final int EPERM = 0x00050001;
  private static final int ENOSYS = 0x00050026;

  private static final int X32_CALLS = 0x40000000;
  private static final int IO_URING_SETUP = 425;
  private static final int CLONE3 = 435;
  private static final int CLONE_NEWUSER = 0x10000000;
  private static final int AF_UNIX = 1;
  private static final int AF_VSOCK = 40;
  private static final int SOCKET_TYPE_BITS = 0xf;
  private static final int SOCK_STREAM = 1;
  private static final int SOCK_SEQPACKET = 5;

  /** The numbers that differ between processors. */
  private record Machine(
      int architecture, int cloneCall, int unshare, int socket, int socketPair) {}

  private final ByteBuffer code =
      ByteBuffer.allocate(MAX_INSTRUCTIONS * INSTRUCTION_SIZE).order(ByteOrder.LITTLE_ENDIAN);

  private SyscallFilter() {}

  /** A format that {@code printf} turns into the program's bytes. Empty for another processor. */
  static Optional<String> asPrintfFormat(boolean unixSockets) {
    Machine machine =
        switch (System.getProperty("os.arch")) {
          case "amd64", "x86_64" -> new Machine(0xc000003e, 56, 272, 41, 53);
          case "aarch64" -> new Machine(0xc00000b7, 220, 97, 198, 199);
          default -> null;
        };
    if (machine == null) {
      return Optional.empty();
    }
    SyscallFilter filter = new SyscallFilter();
    filter.add(LOAD, ARCHITECTURE);
    int otherArchitecture = filter.begin(IF_EQUAL, machine.architecture());
    filter.judgeCall(machine, unixSockets);
    filter.end(otherArchitecture, ALLOW);
    filter.add(RETURN, EPERM);
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < filter.code.position(); i++) {
      format.append('\\').append(Integer.toOctalString(Byte.toUnsignedInt(filter.code.get(i))));
    }
    return Optional.of(format.toString());
  }

  private void judgeCall(Machine machine, boolean unixSockets) {
    add(LOAD, CALL);
    returnIf(IF_AT_LEAST, X32_CALLS, EPERM);
    // A ring can open a socket without the system call.
    returnIf(IF_EQUAL, IO_URING_SETUP, EPERM);
    // Its flags are out of a filter's sight. On this error, libraries use clone instead.
    returnIf(IF_EQUAL, CLONE3, ENOSYS);
    refuseUserNamespace(machine.cloneCall());
    refuseUserNamespace(machine.unshare());

    int socket = begin(IF_EQUAL, machine.socket());
    add(LOAD, FIRST_ARGUMENT);
    returnIf(IF_EQUAL, AF_VSOCK, EPERM);
    returnIf(IF_EQUAL, AF_UNIX, unixSockets ? ALLOW : EPERM);
    end(socket, ALLOW);

    // Programs use pairs as pipes, but one end of a datagram pair can send to any socket.
    int pair = begin(IF_EQUAL, machine.socketPair());
    add(LOAD, SECOND_ARGUMENT);
    add(AND, SOCKET_TYPE_BITS);
    returnIf(IF_EQUAL, SOCK_STREAM, ALLOW);
    returnIf(IF_EQUAL, SOCK_SEQPACKET, ALLOW);
    end(pair, unixSockets ? ALLOW : EPERM);
  }

  private void refuseUserNamespace(int call) {
    int block = begin(IF_EQUAL, call);
    add(LOAD, FIRST_ARGUMENT);
    returnIf(IF_HAS_BITS, CLONE_NEWUSER, EPERM);
    end(block, ALLOW);
  }

  private void returnIf(int test, int operand, int answer) {
    end(begin(test, operand), answer);
  }

  /** Opens a block that is skipped unless the test holds. */
  private int begin(int test, int operand) {
    int start = code.position();
    add(test, operand);
    return start;
  }

  private void end(int block, int answer) {
    add(RETURN, answer);
    int length = (code.position() - block) / INSTRUCTION_SIZE - 1;
    code.put(block + SKIP_IF_FALSE_OFFSET, (byte) length);
  }

  private void add(int opcode, int operand) {
    code.putShort((short) opcode).putShort((short) 0).putInt(operand);
  }
}
