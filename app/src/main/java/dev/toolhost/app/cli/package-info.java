/** Parses the command line, and gives each subcommand its workspace, session and printer. */
@NullMarked
package dev.toolhost.app.cli;

import org.jspecify.annotations.NullMarked;
