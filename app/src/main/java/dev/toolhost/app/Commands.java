package dev.toolhost.app;

import dev.toolhost.app.batch.BatchCommand;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.command.DescribeCommand;
import dev.toolhost.app.command.ExplainCommand;
import dev.toolhost.app.command.LogCommand;
import dev.toolhost.app.command.McpCommand;
import dev.toolhost.app.command.PromptsCommand;
import dev.toolhost.app.command.ResourcesCommand;
import dev.toolhost.app.command.RunCommand;
import dev.toolhost.app.command.TodosCommand;
import dev.toolhost.app.command.ToolsCommand;
import dev.toolhost.app.command.TrustCommand;
import dev.toolhost.app.daemon.AutoStart;
import dev.toolhost.app.daemon.DaemonCommand;
import dev.toolhost.app.doctor.DoctorCommand;
import dev.toolhost.app.manual.CompletionCommand;
import dev.toolhost.app.repl.ReplCommand;
import dev.toolhost.app.serve.ServeCommand;
import java.util.List;

/** The whole command line, in the order that help lists it. */
public final class Commands {
  private Commands() {}

  public static Cli cli() {
    return new Cli(
        List.of(
            AutoStart.around(new RunCommand()),
            new BatchCommand(),
            new ServeCommand(),
            new ToolsCommand(),
            new DescribeCommand(),
            new ExplainCommand(),
            new ResourcesCommand(),
            new PromptsCommand(),
            new McpCommand(),
            new DaemonCommand(),
            new TodosCommand(),
            new TrustCommand(),
            new LogCommand(),
            new DoctorCommand(),
            new CompletionCommand()),
        new ReplCommand());
  }
}
