package dev.toolhost.tools.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.ToolException;
import java.net.InetAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses here are only parsed. Nothing is looked up or contacted. */
class AddressRuleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255",
            "192.168.1.1", "100.64.0.1", "169.254.1.1",
        "224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd12::1", "::ffff:10.0.0.1",
            "64:ff9b::7f00:1", "2002:c0a8:101::"
      })
  void publicNameMayNotLeadInward(String address) throws Exception {
    assertThat(AddressRule.refusal("docs.example.com", InetAddress.getByName(address)))
        .get()
        .asString()
        .contains("docs.example.com");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "203.0.113.7",
        "172.15.255.255",
        "172.32.0.0",
        "100.128.0.0",
        "2001:db8::1",
        "64:ff9b::cb00:7107"
      })
  void publicNameMayLeadOutward(String address) throws Exception {
    assertThat(AddressRule.refusal("docs.example.com", InetAddress.getByName(address))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "localhost, 127.0.0.1, true",
    "app.localhost., ::1, true",
    "127.0.0.1, 127.0.0.1, true",
    "[::1], ::1, true",
    "wiki, 10.0.0.2, true",
    "nas.local, 192.168.0.2, true",
    "2130706433, 127.0.0.1, false",
    "0177.0.0.1, 127.0.0.1, false",
    "127.0.0.1.example.com, 127.0.0.1, false",
    "localhost.example.com, 127.0.0.1, false",
    "169.254.1.1, 169.254.1.1, false",
    "box.internal, 169.254.1.1, false"
  })
  void onlyAPlainlyLocalHostMayBePrivate(String host, String address, boolean allowed)
      throws Exception {
    assertThat(AddressRule.refusal(host, InetAddress.getByName(address)).isEmpty())
        .isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "127.0.0.1", "[::1]", "10.0.0.1", "wiki"})
  void onlyALocalHostMayRedirectInward(String target) throws ToolException {
    AddressRule.checkRedirect("localhost", target);
    assertThatThrownBy(() -> AddressRule.checkRedirect("example.com", target))
        .hasMessageContaining(target);
  }
}
