package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerImportTest {
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "claude, ~/.claude.json, mcpServers, USER",
    "claude-desktop, ~/.config/Claude/claude_desktop_config.json, mcpServers, USER",
    "claude-desktop, ~/Library/Application Support/Claude/claude_desktop_config.json, mcpServers, USER",
    "cursor, ~/.cursor/mcp.json, mcpServers, USER",
    "cursor, .cursor/mcp.json, mcpServers, LOCAL",
    "vscode, .vscode/mcp.json, servers, LOCAL",
    "vscode, ~/.config/Code/User/mcp.json, servers, USER",
    "some.json, some.json, mcpServers, LOCAL"
  })
  void previewsThenCopies(String from, String file, String key, Scope scope) throws Exception {
    scratch.json(file, "{'" + key + "':{'my notes':{'command':'c','env':{'API_KEY':'s3cret'}}}}");
    ServerImport found = ServerImport.find(from, scratch.load());
    assertThat(found.toString()).contains("my-notes", "API_KEY").doesNotContain("s3cret");
    assertThat(scratch.load().servers()).isEmpty();
    found.copy(scratch.editor(), null);
    ServerEntry copied = scratch.load().servers().get(0);
    assertThat(copied.source().scope()).isEqualTo(scope);
    assertThat(copied.written().at("/env/API_KEY").asText()).isEqualTo("s3cret");
    assertThat(ServerImport.find(from, scratch.load()).skipped())
        .singleElement()
        .asString()
        .contains("already has");
  }

  @Test
  void thisProjectsClaudeEntryBeatsTheUsersAndOtherProjectsAreLeftOut() throws Exception {
    scratch.json(
        "~/.claude.json",
        "{'mcpServers':{'s':{'command':'user'}},'projects':{'/other':{'mcpServers':{'o':{'command':'c'}}},'"
            + scratch.project
            + "':{'mcpServers':{'s':{'command':'local'}}}}}");
    assertThat(ServerImport.find("claude", scratch.load()).servers())
        .singleElement()
        .extracting(ServerImport.Server::preview)
        .isEqualTo("{\"command\":\"local\"}");
  }

  @Test
  void convertsSpellingsAndSaysWhatItCannot() throws Exception {
    scratch.json(
        ".vscode/mcp.json",
        "{'servers':{'a':{'type':'streamable-http','serverUrl':'${env:HOST}${/}x','headers':{'K':'${input:api-key}'},'envFile':'.env'},'b':{'type':'ws','url':'u'},'c':7}}");
    ServerImport found = ServerImport.find("vscode", scratch.load());
    assertThat(found.servers().get(0).entry())
        .isEqualTo(
            Scratch.object("{'type':'http','url':'${HOST}/x','headers':{'K':'${API_KEY}'}}"));
    assertThat(String.join(" ", found.servers().get(0).notes())).contains("API_KEY", "envFile");
    assertThat(String.join(" ", found.skipped())).contains("\"ws\"", "no command");
  }

  @Test
  void saysWhereItLooked() {
    assertThatThrownBy(() -> ServerImport.find("cursor", scratch.load()))
        .hasMessageContaining(scratch.userHome + "/.cursor/mcp.json");
  }

  @Test
  void aServerThatVsCodeConfinesStaysConfined() throws Exception {
    scratch.json(
        ".vscode/mcp.json",
        "{'servers':{'on':{'command':'c','sandboxEnabled':true,'sandbox':{'filesystem':{'denyRead':['a']}}},"
            + "'bare':{'command':'c','sandboxEnabled':true},'off':{'command':'c','sandboxEnabled':false,'sandbox':{}}},"
            + "'sandbox':{'filesystem':{'denyRead':['${env:B}'],'allowWrite':['/']}}}");

    assertThat(ServerImport.find("vscode", scratch.load()).servers())
        .extracting(ServerImport.Server::entry)
        .containsExactly(
            Scratch.object(
                "{'command':'c','sandbox':{'enabled':true,'filesystem':{'denyRead':['a','${B}']}}}"),
            Scratch.object(
                "{'command':'c','sandbox':{'enabled':true,'filesystem':{'denyRead':['${B}']}}}"),
            Scratch.object("{'command':'c'}"));
  }
}
