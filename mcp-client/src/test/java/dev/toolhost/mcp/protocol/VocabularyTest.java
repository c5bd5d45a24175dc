package dev.toolhost.mcp.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.UriTemplate;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VocabularyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "db:///{table}/{id}|db:///users/7|{table=users, id=7}",
        "db:///{table}/{id}|db:///users/7/x|",
        "db:///{table}/{id}|db:///users/|",
        "a://{name}.{ext}|a://my%20a+b.tar.gz|{name=my a+b.tar, ext=gz}",
        "file:///{+path}|file:///a/b.txt|{path=a/b.txt}",
        "s://{+path}{?q,n}|s://a/b?n=2&other=1|{path=a/b, n=2}",
        "s://x{?q}|s://x|{}",
        "r://repo{/owner,name}{#part}|r://repo/me/it#top|{owner=me, name=it, part=top}",
        "r://tree{/path*}|r://tree/a/b|{path=a/b}",
        "odd://{open|odd://{open|{}"
      })
  void templatesMatchUris(String template, String uri, String values) {
    assertThat(new UriTemplate(template).match(uri).map(Object::toString).orElse(null))
        .isEqualTo(values);
  }

  @Test
  void templateThatWouldMakeARegexBacktrackStillEnds() {
    assertThat(new UriTemplate("{+a}x".repeat(30) + "!").match("x".repeat(20_000))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Hello, 世界", " padded ", "a\r\nInjected: 1", "=?base64?literal?="})
  void unsafeHeaderValuesAreWrapped(String value) {
    assertThat(McpHeaders.encode(value)).matches("=\\?base64\\?[A-Za-z0-9+/=]+\\?=");
    assertThat(McpHeaders.decode(McpHeaders.encode(value))).contains(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"=?base64?=", "=?base64?SGk?=", "=?base64?!!!!?=", "ü"})
  void malformedHeaderValuesAreRefused(String header) {
    assertThat(McpHeaders.decode(header)).isEmpty();
  }

  @Test
  void headerParametersFollowNestedProperties() throws Exception {
    List<HeaderParameters.Parameter> found =
        HeaderParameters.of(
            json(
                "{'properties':{'x-mcp-header':{'default':{'x-mcp-header':1}},'at':{'properties':{'n':{'type':['integer','null'],'x-mcp-header':'N'}}}}}"));
    assertThat(found)
        .containsExactly(new HeaderParameters.Parameter("Mcp-Param-N", List.of("at", "n")));
    assertThat(found.get(0).valueIn(json("{'at':{'n':42.0}}"))).contains("42");
    assertThat(found.get(0).valueIn(json("{'at':{'n':null}}"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':{'type':'string','x-mcp-header':'two words'}}",
        "{'a':{'type':'number','x-mcp-header':'A'}}",
        "{'a':{'items':{'type':'string','x-mcp-header':'A'}}}",
        "{'a':{'anyOf':[{'type':'string','x-mcp-header':'A'}]}}",
        "{'a':{'type':'string','x-mcp-header':'A'},'b':{'type':'string','x-mcp-header':'a'}}"
      })
  void invalidHeaderParametersAreRefused(String properties) {
    assertThatThrownBy(() -> HeaderParameters.of(json("{'properties':" + properties + "}")))
        .hasMessageContaining("x-mcp-header");
  }

  private static JsonNode json(String text) throws IOException {
    return Json.parse(text.replace('\'', '"'));
  }
}
