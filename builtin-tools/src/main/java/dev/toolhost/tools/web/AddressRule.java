package dev.toolhost.tools.web;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which addresses a host name may lead to. Whoever approves a public name has not approved this
 * machine or its network; whoever approves {@code localhost} or an address has.
 */
final class AddressRule {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern LITERAL =
      Pattern.compile("\\[.*]|" + OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern LOCAL_NAME =
      Pattern.compile("[a-z][a-z0-9-]*|.*\\.(localhost|local|internal|lan|home\\.arpa)");

  /** Cloud machines hand out their credentials in these ranges. */
  private static final List<Range> LINK_LOCAL =
      Range.all("169.254.0.0/16 fe80::/10 fd00:ec2::/32 100.100.100.200/32");

  private static final List<Range> PRIVATE =
      Range.all(
          "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 "
              + "::/96 64:ff9b:1::/48 fc00::/7 fec0::/10 ff00::/8");

  /** IPv6 ranges in which the next four bytes are an IPv4 address that packets go on to. */
  private static final List<Range> CARRIERS = Range.all("64:ff9b::/96 2002::/16");

  private record Range(InetAddress start, int bits) {
    static List<Range> all(String ranges) {
      List<Range> all = new ArrayList<>();
      for (String range : ranges.split(" ", -1)) {
        int slash = range.indexOf('/');
        all.add(
            new Range(
                literal(range.substring(0, slash)), Integer.parseInt(range.substring(slash + 1))));
      }
      return List.copyOf(all);
    }

    boolean holds(byte[] address) {
      int spare = 8 * address.length - bits;
      return address.length == start.getAddress().length
          && new BigInteger(1, address)
              .shiftRight(spare)
              .equals(new BigInteger(1, start.getAddress()).shiftRight(spare));
    }
  }

  private AddressRule() {}

  /** Why this host may not be reached at this address; empty if it may. Does no I/O. */
  static Optional<String> refusal(String host, InetAddress address) {
    if (isIn(LINK_LOCAL, address)) {
      return Optional.of(
          host
              + " leads to "
              + address.getHostAddress()
              + ", a link-local or cloud metadata address, which is never fetched.");
    }
    if (isIn(PRIVATE, address) && !LITERAL.matcher(host).matches() && !isLocalName(host)) {
      return Optional.of(
          host
              + " is a public name that resolves to the private or loopback address "
              + address.getHostAddress()
              + ". If you mean to reach that machine, put its address in the URL.");
    }
    return Optional.empty();
  }

  /** A public site must not steer a fetch inward, even where rules allow every host. */
  static void checkRedirect(String fromHost, String toHost) throws ToolException {
    if (isLocal(toHost) && !isLocal(fromHost)) {
      throw new ToolException(
          ErrorKind.DENIED,
          "The public host "
              + fromHost
              + " redirected to the private host "
              + toHost
              + ". If you mean to reach it, fetch it directly.");
    }
  }

  private static boolean isLocal(String host) {
    return LITERAL.matcher(host).matches()
        ? isIn(PRIVATE, literal(host)) || isIn(LINK_LOCAL, literal(host))
        : isLocalName(host);
  }

  private static boolean isLocalName(String host) {
    return LOCAL_NAME
        .matcher(host.endsWith(".") ? host.substring(0, host.length() - 1) : host)
        .matches();
  }

  private static boolean isIn(List<Range> ranges, InetAddress address) {
    byte[] bytes = destination(address.getAddress());
    return ranges.stream().anyMatch(range -> range.holds(bytes));
  }

  private static byte[] destination(byte[] address) {
    boolean mapped =
        address.length == 16
            && new BigInteger(1, address).shiftRight(32).equals(BigInteger.valueOf(0xFFFF));
    if (mapped) {
      return Arrays.copyOfRange(address, 12, 16);
    }
    for (Range carrier : CARRIERS) {
      if (carrier.holds(address)) {
        return Arrays.copyOfRange(address, carrier.bits() / 8, carrier.bits() / 8 + 4);
      }
    }
    return address;
  }

  private static InetAddress literal(String address) {
    try {
      return InetAddress.getByName(address);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(address + " is not an address.", e);
    }
  }
}
